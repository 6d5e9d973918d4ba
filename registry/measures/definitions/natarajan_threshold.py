from collections.abc import Iterator
from functools import cache

import numpy as np

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension, Relation
from registry.measures.interval import Witness
from registry.measures.pattern_lines import pattern_lines
from registry.measures.search import Search
from registry.measures.splitter import Splitter, bitset, members
from registry.measures.unwinding import Call, unwind
from registry.measures.witness_parts import opposite_patterns

Steps = list[tuple[int, int]]
"""The instances of a chain with f's labels, last first."""


@DIMENSIONS.add
class NatarajanThreshold(Dimension):
    """The longest chain of concepts that moves from a pattern g to a pattern f, one instance at a time.

    f and g differ at each of d instances, and all d + 1 patterns f[:i] + g[i:] are in the class. The
    witness is {"instances": [...], "f": [...], "g": [...]}.
    """

    name = "natarajan_threshold"
    after = ("natarajan", "branching")
    relations = (
        Relation("natarajan", "natarajan_threshold"),
        Relation(
            "natarajan_threshold",
            "branching",
            up=lambda length: (int(length) + 1).bit_length() - 1,
            down=lambda mistakes: (2 << int(mistakes)) - 2,
        ),
    )

    def ceiling(self, concepts: ConceptClass) -> int:
        return min(len(concepts) - 1, len(concepts.instances))

    def search(self, concepts: ConceptClass, search: Search) -> None:
        search.at_least(0, {"instances": [], "f": [], "g": []})
        splitter = Splitter(concepts.table, search)
        if search.open and not search.lower:
            instance = int((concepts.table[0] != concepts.table[1]).argmax())
            g, f = concepts.table[:2, instance].tolist()
            search.at_least(1, {"instances": [instance], "f": [f], "g": [g]})
        if search.open:
            search.at_most(_counting_bound(splitter))
        # Greedy chains come first: every length that they reach is one that need not be searched for.
        for exhaustive in (False, True):
            for start in range(len(concepts)):
                if not search.open:
                    return
                chains = _Chains(splitter, start, exhaustive)
                while search.open and (steps := chains.find(int(search.lower) + 1)) is not None:
                    instances, f = map(list, zip(*reversed(steps), strict=True))
                    g = concepts.table[start, instances].tolist()
                    search.at_least(len(steps), {"instances": instances, "f": f, "g": g})
        search.at_most(search.lower)

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        instances, f, g = opposite_patterns(concepts, witness)
        rows = concepts.table[:, instances]
        heads = np.logical_and.accumulate(rows == f, axis=1).sum(axis=1)
        tails = np.logical_and.accumulate((rows == g)[:, ::-1], axis=1).sum(axis=1)
        if len(set(heads[heads + tails == len(instances)].tolist())) <= len(instances):
            raise BadWitness("A pattern of the chain from g to f is not in the class.")
        return len(instances)

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness["instances"]:
            return ["No instance has two labels."]
        return [
            "Wherever this list is cut, some concept follows f above the cut and g below it.",
            *pattern_lines(concepts, witness["instances"], {"f": witness["f"], "g": witness["g"]}),
        ]


def _counting_bound(splitter: Splitter) -> int:
    """The middle instance of a chain of length d has two cells of at least d/2 concepts."""
    second_largest = 1
    for instance in splitter.instances:
        cells = splitter.cells(splitter.everything, instance, second_largest + 1)
        if len(cells) > 1:
            second_largest = cells[1].bit_count()
    return min(len(splitter.instances), 2 * second_largest)


class _Chains:
    """The chains whose first concept, which gives g, is the row `start`.

    A state is the set of concepts that follow f so far, and the set of instances that are still free: those
    at which every concept of the chain so far follows g. More of either is never worse.
    """

    def __init__(self, splitter: Splitter, start: int, exhaustive: bool) -> None:
        self.splitter = splitter
        self.exhaustive = exhaustive
        self.g: list[int] = splitter.table[start].tolist()
        self.agreement = cache(lambda row: bitset(splitter.table[row] == splitter.table[start]))
        self.too_long: dict[tuple[int, int], int] = {}

    def find(self, length: int) -> Steps | None:
        """A chain of at least this length."""
        free = sum(1 << instance for instance in self.splitter.instances)
        return unwind(self._extend(self.splitter.everything, free, length))

    def _extend(self, concepts: int, free: int, length: int) -> Call[Steps | None]:
        for instance, cell, still_free in self._moves(concepts, free, max(length, 1)):
            if self.too_long.get((cell, still_free), length) >= length or length <= 1:
                steps: Steps | None = yield self._extend(cell, still_free, length - 1)
                if steps is not None:
                    steps.append((instance, self.splitter.label(cell, instance)))
                    return steps
            if not self.exhaustive:
                break
        if length <= 0:
            return []
        self.too_long[concepts, free] = length
        self.splitter.need(len(self.too_long))
        return None

    def _moves(self, concepts: int, free: int, length: int) -> Iterator[tuple[int, int, int]]:
        """Each next instance with its cell and what stays free, but for those that another one beats."""
        splitter, largest, cells = self.splitter, [], {}
        for instance in members(free):
            size = 0
            for cell in splitter.every_cell(concepts, instance):
                if splitter.label(cell, instance) != self.g[instance]:
                    size = size or cell.bit_count()
                    if cell.bit_count() >= length:
                        cells[cell] = instance
                    if cell.bit_count() < max(length, 2):
                        break
            if size:
                largest.append(size)
            else:
                free ^= 1 << instance
        # The i-th instance from the end of a chain has i concepts that follow f.
        largest.sort()
        if len(largest) < length or any(size <= i for i, size in enumerate(largest[-length:])):
            return
        for cell in _maximal(list(cells)):
            options = set()
            for row in members(cell):
                splitter.allowance.tick()
                options.add(free & self.agreement(row))
            for still_free in _maximal([option for option in options if option.bit_count() >= length - 1]):
                yield cells[cell], cell, still_free


def _maximal(sets: list[int]) -> Iterator[int]:
    """Those that lie in no other, largest first."""
    kept: list[int] = []
    for bits in sorted(sets, key=lambda bits: (-bits.bit_count(), bits)):
        if all(bits & other != bits for other in kept):
            kept.append(bits)
            yield bits
