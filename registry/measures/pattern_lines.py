"""Patterns of labels as lines of text, in a class's own names."""

from collections.abc import Mapping

from registry.classes import ConceptClass

_MOST_LINES = 32


def pattern_lines(
    concepts: ConceptClass, instances: list[int], patterns: Mapping[str, list[int]]
) -> list[str]:
    """A table with a line for each instance and a column for each named pattern.

    >>> pattern_lines(ConceptClass([["no"], ["yes"]], ["hair"]), [0], {"f": [1], "g": [0]})
    ['instance  f    g', 'hair      yes  no']
    """
    if not instances:
        return []
    rows = [["instance", *patterns]]
    for position, instance in enumerate(instances[:_MOST_LINES]):
        labels = (concepts.labels[pattern[position]] for pattern in patterns.values())
        rows.append([concepts.instances[instance], *labels])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    left_out = len(instances) - _MOST_LINES
    return [*lines, f"... and {left_out:,} more"] if left_out > 0 else lines
