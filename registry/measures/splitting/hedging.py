"""The exact expected loss of the best randomized learner who does not see the sequence."""

from collections.abc import Callable
from fractions import Fraction

from registry.measures.splitting.splitter import Split, Splitter
from registry.measures.splitting.unwinding import Call, unwind

Scaled = int | Fraction
"""A value times `one`. That makes most values whole, and whole numbers are much the faster."""

_SMALL_DIVISORS = 3**12 * 5**6 * 7**4


class Hedging:
    """Branch and bound over sets of concepts, in exact arithmetic."""

    def __init__(self, splitter: Splitter) -> None:
        self.splitter = splitter
        self.one = _SMALL_DIVISORS << min(len(splitter.instances), 2000) + len(splitter.table).bit_length()
        self._bounds: dict[int, Scaled] = {}
        self._best: dict[int, int] = {}
        """The best instance of each set whose bound is its exact value."""

    def ceiling(self) -> Fraction:
        everything = self.splitter.everything
        splits = self.splitter.splits(everything, self.splitter.instances)
        return Fraction(min(self._bound(everything), self._spine_bound(splits)), self.one)

    def tree(self, greedy_depth: int) -> tuple[Fraction, list[int | None]]:
        """A tree in preorder, with its value: the best where that is known, else greedy to this depth."""
        preorder: list[int | None] = []

        def grow(concepts: int, instances: list[int], depth: int) -> Call[Scaled]:
            if concepts in self._best:
                instance = self._best[concepts]
            elif concepts.bit_count() == 2:
                instance = self.splitter.parting(concepts)
            elif depth < greedy_depth:
                splits = self.splitter.splits(concepts, instances)
                instance, instances = max(splits, key=self._promise)[0], [split[0] for split in splits]
            else:
                preorder.append(None)
                return 0
            preorder.append(instance)
            cells, singles = self.splitter.split(concepts, instance)
            values = []
            for _, cell in self.splitter.by_label(cells, instance):
                values.append((yield grow(cell, instances, depth + 1)))
            return self._combine(values, singles)

        return Fraction(
            unwind(grow(self.splitter.everything, self.splitter.instances, 0)), self.one
        ), preorder

    def improve(self, value: int | Fraction, improved: Callable[[], None]) -> None:
        """Search to the end for trees worth more than `value`, calling `improved` at each better one."""
        floor = Fraction(value) * self.one
        everything, instances = self.splitter.everything, self.splitter.instances
        unwind(self._solve(everything, instances, _divide(floor.numerator, floor.denominator), improved))

    def _solve(
        self, concepts: int, instances: list[int], floor: Scaled, improved: Callable[[], None] | None = None
    ) -> Call[None]:
        """Make the set's bound exact, or else bring it down to `floor`."""
        splits = self.splitter.splits(concepts, instances)
        instances = [split[0] for split in splits]
        cap = min(self._bound(concepts), self._spine_bound(splits))
        self.splitter.keep(1 if concepts not in self._bounds else 0)
        one, best = self.one, floor
        if cap > floor:
            reached: Scaled = 0
            for split in sorted(splits, key=self._promise, reverse=True):
                instance, cells, singles = split
                # The set is worth at most `best` here when the learner can give each cell the
                # probability 1 + its value - best.
                shares = [max(0, one + min(cap, self._bound(cell)) - best) for cell in cells]
                spare = one - sum(shares) - singles * max(0, one - best)
                for cell, share in zip(reversed(cells), reversed(shares), strict=True):
                    if spare >= 0:
                        break
                    spare += share
                    if cell not in self._best and cell.bit_count() > 2:
                        yield self._solve(cell, instances, best - one + spare if spare >= 0 else -1)
                    spare -= max(0, one + min(cap, self._bound(cell)) - best)
                reached = max(
                    reached, self._combine([min(cap, self._bound(cell)) for cell in cells], singles)
                )
                if spare < 0:
                    best, self._best[concepts] = reached, instance
                    if improved:
                        improved()
                    if best >= cap:
                        break
            cap = min(cap, reached)
        self._bounds[concepts] = cap

    def _bound(self, concepts: int) -> Scaled:
        """At least the set's value. From its size alone: half the mean depth of the most even binary tree."""
        if (bound := self._bounds.get(concepts)) is not None:
            return bound
        size = concepts.bit_count()
        depth = size.bit_length() - 1
        return ((depth - 1 << depth) + size) * self.one >> depth + 1

    def _spine_bound(self, splits: list[Split]) -> Scaled:
        """A bound that is sharp for sparse sets.

        Follow each instance's largest cell down a tree. No instance comes twice, and what hangs off that path
        lies in the instance's other cells. The path is worth most when the best of those come first.
        """
        value: Scaled = 0
        steps = []
        for _, cells, singles in splits:
            others = [self._bound(cell) for cell in cells[1:]]
            if not cells or len(others) + singles > 1:  # the path may end here
                value = max(value, self._combine(others, singles))
            if cells:
                steps.append((self.one + max(others, default=0), len(cells) + singles))
        for target, ways in sorted(steps):
            if target > value:
                value = _divide(value + (ways - 1) * target, ways)
        return value

    def _promise(self, split: Split) -> Scaled:
        return self._combine([self._bound(cell) for cell in split[1]], split[2])

    def _combine(self, values: list[Scaled], singles: int) -> Scaled:
        """`fractional` of these values and of `singles` zeros."""
        total: Scaled = 0
        ways = 0
        for value, times in [*((value, 1) for value in sorted(values, reverse=True)), (0, singles)]:
            if (self.one + value) * ways < total - self.one:  # the cell would lower the mean
                break
            total, ways = total + times * (self.one + value), ways + times
        return _divide(total - self.one, ways)


def _divide(total: Scaled, ways: int) -> Scaled:
    quotient, remainder = divmod(total, ways)
    return Fraction(total, ways) if remainder else quotient
