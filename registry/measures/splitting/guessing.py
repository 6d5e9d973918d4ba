"""Bandit feedback on a known sequence: the learner hears only right or wrong."""

from bisect import bisect_left
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.measures.splitting.splitter import Splitter
from registry.measures.unwinding import Call, unwind

Rows = NDArray[np.integer[Any]]


def plurality_mistakes(size: int, ways: int) -> int:
    """The most mistakes of one who guesses the largest of at most `ways` cells of `size` concepts.

    >>> plurality_mistakes(8, 2), plurality_mistakes(9, 3), plurality_mistakes(5, 100)
    (3, 4, 4)
    """
    mistakes = 0
    while size > ways:
        mistakes, size = mistakes + 1, size * (ways - 1) // ways
    return mistakes + size - 1


class Guessing:
    """value(V, t) = min over the cells W of max(value(W, t + 1), 1 + value(V without W, t + 1))."""

    def __init__(self, splitter: Splitter, sequence: tuple[int, ...], rows: Rows) -> None:
        self.splitter = splitter
        self.sequence = sequence
        largest = {x: int(np.bincount(splitter.table[rows, x]).max()) for x in splitter.instances}
        self._denied = [0, *accumulate(largest[instance] for instance in sequence)]
        """The most concepts that "wrong" in every round so far could have ruled out."""
        self._ends: dict[tuple[int, int], tuple[int, int]] = {}

    def value(self, concepts: int, now: int) -> int:
        mistakes = self._by_counting(concepts, now)[0]
        while not unwind(self._within(concepts, now, mistakes)):
            mistakes += 1
        return mistakes

    def guess(self, concepts: int, now: int) -> int:
        """The label of the largest cell that attains the value."""
        mistakes, instance = self.value(concepts, now), self.sequence[now]
        cells = self.splitter.every_cell(concepts, instance)
        best = next(cell for cell in cells if unwind(self._affords(concepts, cell, now, mistakes)))
        return self.splitter.label(best, instance)

    def _by_counting(self, concepts: int, now: int) -> tuple[int, int]:
        size = concepts.bit_count()
        denials = bisect_left(self._denied, self._denied[now] + size, now) - now - 1
        return max(denials, 0), min(size - 1, len(self.sequence) - now)

    def _within(self, concepts: int, now: int, mistakes: int) -> Call[bool]:
        lower, upper = self._ends.get((concepts, now)) or self._by_counting(concepts, now)
        if not lower <= mistakes < upper:
            return mistakes >= upper
        for cell in self.splitter.every_cell(concepts, self.sequence[now]):
            if (yield self._affords(concepts, cell, now, mistakes)):
                upper = mistakes
                break
        else:
            lower = mistakes + 1
        self._ends[concepts, now] = lower, upper
        self.splitter.keep()
        return mistakes >= upper

    def _affords(self, concepts: int, cell: int, now: int, mistakes: int) -> Call[bool]:
        """Whether a guess of this cell stays within the mistakes, be it wrong or right."""
        if cell != concepts and not (yield self._within(concepts - cell, now + 1, mistakes - 1)):
            return False
        return bool((yield self._within(cell, now + 1, mistakes)))
