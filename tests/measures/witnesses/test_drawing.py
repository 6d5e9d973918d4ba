from registry.measures.witnesses.drawing import draw_tree


def endless(width):
    return lambda depth: (str(depth), [("to", depth + 1)] * width)


def test_an_endless_tree_is_cut_at_a_whole_level():
    lines = draw_tree(0, endless(2), max_lines=14)
    assert len(lines) == 7
    assert [line for line in lines if "2" in line] == [line for line in lines if line.endswith(" ...")]


def test_a_path_and_a_wide_root_keep_within_the_lines():
    assert len(draw_tree(0, endless(1), max_lines=5)) == 5
    assert draw_tree(0, endless(1000), max_lines=3) == ["0", "|- to: 1 ...", "..."]


def test_a_leaf_is_one_line():
    assert draw_tree(0, endless(0)) == ["0"]
