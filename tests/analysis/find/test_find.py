from fractions import Fraction

import pandas as pd

from registry import LinearClass
from registry.measures import DIMENSIONS, Interval
from registry.store import classes, intervals
from registry.store.database import Database


def found(reg, *arguments, **options):
    rows = reg.find(*arguments, **options)
    return list(rows["name"]), [rows.attrs[key] for key in ("searched", "matched", "undecided", "lacking")]


def test_it_gives_the_rows_of_class_summary_smallest_first(reg):
    reg.atlas(3)
    reg.atlas(2)
    rows = reg.classes("atlas*").query("littlestone >= 2 and concepts < 7")
    expected = rows.sort_values(["instances", "concepts"], kind="stable").reset_index(drop=True)
    pd.testing.assert_frame_equal(reg.find("littlestone >= 2 and concepts < 7"), expected)
    assert found(reg, "L >= 2 and concepts < 7", limit=1) == (["atlas-2-5"], [26, len(rows), 0, 0])
    assert found(reg, "L >= 2", "atlas-2-*") == (["atlas-2-5"], [5, 1, 0, 0])
    assert list(reg.find("L > 3").columns) == list(expected.columns)


def test_division_is_exact(reg):
    reg.add_class("tree", family="node-tree", parameters={"depth": "3..5"})
    reg.measure(only="branching,littlestone")
    assert found(reg, "branching < littlestone / 2") == (["tree-5"], [3, 1, 0, 0])


def test_an_open_interval_counts_only_when_it_decides(reg, location, caplog):
    for size, name in enumerate(["open", "third", "unmeasured"], start=3):
        reg.add_class(name, family="cube", parameters={"n": size})
    reg.add_class("linear", LinearClass([[1.0], [2.0]], "square"))
    with Database(location).writing() as connection:
        for name, ends in {"open": (1, 2), "third": (Fraction(7, 3),) * 2}.items():
            intervals.save(
                connection, classes.id_of(connection, name), {"randomized_littlestone": Interval(*ends)}
            )
    assert found(reg, "randomized_littlestone <= 2") == (["open"], [4, 1, 0, 2])
    assert found(reg, "randomized_littlestone == 7 / 3") == (["third"], [4, 1, 0, 2])
    assert found(reg, "randomized_littlestone < 2 or instances == 2") == (["linear"], [4, 1, 1, 1])
    assert "open for" not in caplog.text
    assert found(reg, "randomized_littlestone < 2 and instances > 2") == ([], [4, 0, 1, 1])
    assert "open for 2" in caplog.text


def test_values_from_an_outdated_search_prove_nothing(reg, monkeypatch):
    reg.add_class("cube", family="cube", parameters={"n": 2})
    reg.measure()
    monkeypatch.setattr(DIMENSIONS["branching"], "version", DIMENSIONS["branching"].version + 1)
    assert found(reg, "branching == 2") == ([], [1, 0, 0, 1])
    reg.measure()
    assert found(reg, "branching == 2") == (["cube"], [1, 1, 0, 0])
