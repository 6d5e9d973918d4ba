"""Trees as lines of plain text."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from registry.notes import count

Node = TypeVar("Node")


def draw_tree(
    root: Node, describe: Callable[[Node], tuple[str, Iterable[tuple[str, Node]]]], max_lines: int = 40
) -> list[str]:
    """Draw as many whole levels as fit in `max_lines`, and end each cut branch with `...`.

    `describe(node)` gives a node's text and its branches, each as (the text of the edge, the child). It is
    called only near the top, so the tree may be huge or implicit.

    >>> def halves(size):
    ...     return str(size), [("left", size // 2), ("right", size // 2)] if size > 1 else []
    >>> print("\\n".join(draw_tree(4, halves, max_lines=3)))
    4
    |- left: 2 ...
    `- right: 2 ...
    """

    def lines(node: Node, levels: int, lead: str, indent: str) -> Iterator[str]:
        text, given = describe(node)
        branches = list(given)
        yield f"{lead}{text}{' ...' if branches and not levels else ''}"
        for number, (edge, child) in enumerate(branches if levels else [], start=1):
            joint, rail = ("`- ", "   ") if number == len(branches) else ("|- ", "|  ")
            yield from lines(child, levels - 1, f"{indent}{joint}{edge}: ", indent + rail)

    drawn = list(islice(lines(root, 1, "", ""), max_lines + 1))
    if len(drawn) > max_lines:
        return [*drawn[: max_lines - 1], "..."]
    for levels in range(2, max_lines):
        deeper = list(islice(lines(root, levels, "", ""), max_lines + 1))
        if not len(drawn) < len(deeper) <= max_lines:
            break
        drawn = deeper
    return drawn


def listing(names: list[str], most: int = 20) -> str:
    """Names on one line.

    >>> listing(["a", "b", "c", "d"], most=2)
    'a, b and 2 others'
    """
    rest = f" and {count(len(names) - most, 'other')}" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
