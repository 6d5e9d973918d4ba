"""Littlestone trees: does a set of concepts shatter one of a given depth?"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from registry.measures.shattering.columns import Columns
from registry.measures.shattering.effort import Effort, Outgrown

if TYPE_CHECKING:
    from registry.measures.kernels.trees import CompiledTrees


class Trees:
    """A memoised search for shattered trees in the subsets of one class, within `memory` bytes."""

    def __init__(self, columns: Columns, tick: Callable[[], None], memory: int) -> None:
        self.columns = columns
        self.tick = tick
        self.memory = memory
        self._effort = Effort(columns, "trees", tick)
        self._roots: dict[tuple[int, int], int | None] = {}
        self._capacity = memory // 2 // columns.bytes_per_set

    def shatters(self, concepts: int, depth: int) -> bool:
        """Whether L(concepts) >= depth."""
        # The leaves of a tree are distinct concepts, and any two distinct concepts part somewhere.
        return concepts.bit_count() >= 1 << depth and (depth <= 1 or self.root(concepts, depth) is not None)

    def root(self, concepts: int, depth: int) -> int | None:
        """The first of `candidates` at which two cells shatter trees of `depth - 1`."""
        key = concepts, depth
        if key not in self._roots:
            found = self._search(concepts, depth)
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
        with suppress(Outgrown):
            return self._plain_candidates(concepts, depth)
        return self._compiled.candidates(concepts, depth)

    def _search(self, concepts: int, depth: int) -> int | None:
        with suppress(Outgrown):
            for column in self._plain_candidates(concepts, depth):
                self._effort.split(column)
                if len(self.branches(concepts, depth, column)) == 2:
                    return column
            return None
        return self._compiled.root(concepts, depth)

    def _plain_candidates(self, concepts: int, depth: int) -> list[int]:
        least = 1 << depth - 1
        found, splitting = [], len(self.columns)
        for column, second in enumerate(self.columns.seconds):
            if second < least:  # a cell of a subset is no larger than the cell of the class
                break
            self._effort.split(column)
            size = self.columns.second_largest(concepts, column)
            splitting -= size == 0
            if size >= least:
                found.append((-size, column))
        # A path of a tree asks distinct columns, each of which splits the set.
        return [column for _, column in sorted(found)] if splitting >= depth else []

    @cached_property
    def _compiled(self) -> "CompiledTrees":
        from registry.measures.kernels.trees import CompiledTrees

        return CompiledTrees(self.columns, self.tick, self.memory // 2)
