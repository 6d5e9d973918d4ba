"""The Littlestone dimension, L."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from registry.classes import ConceptClass
from registry.measures.definitions.branching import Branching
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension
from registry.measures.interval import Interval, Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import climb, depth_ceiling
from registry.measures.shattering.columns import Columns, Indices
from registry.measures.shattering.examples import draw_witness_tree, is_code, order_tree
from registry.measures.shattering.trees import Trees


@DIMENSIONS.add
class Littlestone(Dimension):
    """L: the mistakes that can be forced on a deterministic learner who does not see the sequence.

    It is the depth of the deepest complete binary tree, with an instance at each node and two labels on its
    edges, whose every path agrees with some concept. The witness is that tree: a leaf is `{}`, and a node is
    `{"instance": x, "branches": [[label, subtree], [label, subtree]]}` with labels ascending.
    """

    name = "littlestone"
    after = ("level_littlestone",)

    def ceiling(self, concepts: ConceptClass) -> int:
        return depth_ceiling(concepts)

    def search(self, concepts: ConceptClass, search: Search) -> None:
        @cache
        def trees() -> Trees:
            return Trees(Columns(concepts, search.tick), search.tick, search.memory)

        def grow(subset: int, depth: int) -> Witness:
            if not depth:
                return {}
            search.tick()
            if (column := trees().root(subset, depth)) is None:
                return None
            instance = trees().columns.instances[column]
            cells = trees().branches(subset, depth, column)
            by_label = {concepts.table.item(cell.bit_length() - 1, instance): cell for cell in cells}
            branches = [[label, grow(cell, depth - 1)] for label, cell in sorted(by_label.items())]
            return {"instance": instance, "branches": branches}

        search.at_least(0, {})
        climb(search, lambda depth: grow(trees().columns.everything, depth))

    def borrow(self, concepts: ConceptClass, known: Mapping[str, Interval]) -> Iterator[Witness]:
        return (order_tree(concepts, order) for order in Branching().borrow(concepts, known))

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        level, depth = [(witness, np.arange(len(concepts)))], 0
        while any(node != {} for node, _ in level):
            level = [branch for node, rows in level for branch in _branches(concepts, node, rows)]
            if not all(len(rows) for _, rows in level):
                raise BadWitness("A path of the tree agrees with no concept.")
            depth += 1
        return depth

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance splits the class."]
        return ["A concept agrees with every path of this tree:", *draw_witness_tree(concepts, witness)]


def _branches(concepts: ConceptClass, node: Witness, rows: Indices) -> list[tuple[Witness, Indices]]:
    """The two subtrees of an inner node, each with the rows that reach it."""
    match node:
        case {"instance": x, "branches": [[low, left], [high, right]]} if (
            len(node) == 2
            and is_code(x, len(concepts.instances))
            and is_code(high, len(concepts.labels))
            and is_code(low, high)
        ):
            labels = concepts.table[rows, x]
            return [(left, rows[labels == low]), (right, rows[labels == high])]
    raise BadWitness("Each node above the last level must have an instance and two labels, ascending.")
