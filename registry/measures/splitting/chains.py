"""Chains of concepts that lead from one pattern to another, one instance at a time."""

from collections.abc import Iterator

import numpy as np

from registry.measures.bitsets import bitset, members
from registry.measures.splitting.splitter import Splitter
from registry.measures.unwinding import Call, unwind


class Chains:
    """The chains between two rows: `start` gives the pattern g, and `end` gives f.

    A state is the set of concepts that follow f so far, and the set of instances that are still free: those
    at which every concept of the chain so far follows g. More of either is never worse.
    """

    def __init__(self, splitter: Splitter, start: int, end: int, exhaustive: bool) -> None:
        self.splitter = splitter
        self.exhaustive = exhaustive
        table = splitter.table
        self.instances = np.array(splitter.instances)[(table[start] != table[end])[splitter.instances]]
        columns = table[:, self.instances]
        follows_f, self._follows_g = columns == columns[end], columns == columns[start]
        self._f = [bitset(column) for column in follows_f.T]
        self._g = [bitset(column) for column in self._follows_g.T]
        self._agreements: dict[int, int] = {}
        self._too_long: dict[tuple[int, int], int] = {}

    def find(self, length: int) -> list[int] | None:
        """The instances of a chain of at least this length."""
        steps = unwind(self._extend(self.splitter.everything, (1 << len(self.instances)) - 1, length))
        return steps and self.instances[steps[::-1]].tolist()

    def _extend(self, concepts: int, free: int, length: int) -> Call[list[int] | None]:
        """The rest of the chain, last step first. Once it is long enough, it goes on greedily."""
        for step, cell, still_free in self._moves(concepts, free, max(length, 1)):
            if self._too_long.get((cell, still_free), length + 1) >= length:
                steps: list[int] | None = yield self._extend(cell, still_free, length - 1)
                if steps is not None:
                    steps.append(step)
                    return steps
            if not self.exhaustive:
                break
        if length <= 0:
            return []
        self._too_long[concepts, free] = length
        self.splitter.need(len(self._too_long))
        return None

    def _moves(self, concepts: int, free: int, length: int) -> Iterator[tuple[int, int, int]]:
        """Each next step with its cell and what stays free, but for those that another one beats."""
        tick = self.splitter.meter.tick
        tick()
        sides = {(concepts & self._f[step], concepts & self._g[step]): step for step in members(free)}
        if not _fills([(g.bit_count(), length - f.bit_count()) for f, g in sides], length):
            return
        steps = {cell: step for (cell, _), step in sides.items() if cell.bit_count() >= length}
        for cell in _maximal(list(steps)):
            tick()
            options = {free & self._agreement(row) for row in members(cell)}
            for still_free in _maximal([option for option in options if option.bit_count() >= length - 1]):
                yield steps[cell], cell, still_free

    def _agreement(self, row: int) -> int:
        if row not in self._agreements:
            self._agreements[row] = bitset(self._follows_g[row])
        return self._agreements[row]


def _fills(windows: list[tuple[int, int]], length: int) -> bool:
    """Whether each of `length` places can get an instance of its own, given each one's (last, first) place.

    The instance at place i, from 0, has i later concepts of the chain that follow g and the rest follow f.
    """
    empty = (1 << length) - 1
    for last, first in sorted(windows):
        places = empty & (2 << last) - 1
        if first > 0:
            places &= -1 << first
        empty ^= places & -places
    return not empty


def _maximal(sets: list[int]) -> Iterator[int]:
    """Those that lie in no other, largest first."""
    kept: list[int] = []
    for bits in sorted(sorted(sets), key=int.bit_count, reverse=True):
        if all(bits & other != bits for other in kept):
            kept.append(bits)
            yield bits
