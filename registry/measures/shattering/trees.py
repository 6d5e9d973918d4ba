"""Littlestone trees: does a set of concepts shatter one of a given depth?"""

from collections.abc import Callable
from itertools import islice

from registry.measures.shattering.columns import Columns


class Trees:
    """A memoised search for shattered trees in the subsets of one class."""

    def __init__(self, columns: Columns, tick: Callable[[], None], memory: int) -> None:
        self.columns = columns
        self.tick = tick
        self._roots: dict[tuple[int, int], int | None] = {}
        self._capacity = memory // (250 + 9 * columns.words)

    def shatters(self, concepts: int, depth: int) -> bool:
        """Whether L(concepts) >= depth."""
        # The leaves of a tree are distinct concepts, and any two distinct concepts part somewhere.
        return concepts.bit_count() >= 1 << depth and (depth <= 1 or self.root(concepts, depth) is not None)

    def root(self, concepts: int, depth: int) -> int | None:
        """The first of `candidates` at which two cells shatter trees of `depth - 1`."""
        key = concepts, depth
        if key not in self._roots:
            found = next((x for x in self.candidates(*key) if len(self.branches(*key, x)) == 2), None)
            if len(self._roots) >= self._capacity:
                self._roots.clear()
            self._roots[key] = found
        return self._roots[key]

    def branches(self, concepts: int, depth: int, column: int) -> list[int]:
        """The first two cells that shatter trees of `depth - 1`, as far as there are two."""
        cells = self.columns.cells(concepts, column, 1 << depth - 1)
        return list(islice((cell for cell in cells if self.shatters(cell, depth - 1)), 2))

    def candidates(self, concepts: int, depth: int) -> list[int]:
        """The columns with two cells large enough for `depth - 1`, by falling size of the second largest."""
        least = 1 << depth - 1
        found = []
        for column, second in enumerate(self.columns.seconds):
            if second < least:  # a cell of a subset is no larger than the cell of the class
                break
            self.tick()
            sizes = sorted(map(int.bit_count, self.columns.cells(concepts, column, least)))
            if len(sizes) > 1:
                found.append((-sizes[-2], column))
        return [column for _, column in sorted(found)]
