"""The Littlestone dimension, L."""

from collections.abc import Iterator, Mapping
from functools import cache, partial

from registry.classes import ConceptClass
from registry.measures.definitions.branching import Branching
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension
from registry.measures.interval import Interval, Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import climb, depth_ceiling
from registry.measures.shattering.columns import Columns, Indices
from registry.measures.shattering.trees import Trees
from registry.measures.witnesses.drawing import draw_witness_tree
from registry.measures.witnesses.orders import order_tree
from registry.measures.witnesses.reading import is_code, tree_depth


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
            return Trees(Columns(concepts, search.tick), search.tick, search.memory // 2)

        search.at_least(0, {})
        climb(search, lambda depth: _first_tree(concepts, trees(), depth), from_above=True)

    def borrow(self, concepts: ConceptClass, known: Mapping[str, Interval]) -> Iterator[Witness]:
        return (order_tree(concepts, order) for order in Branching().borrow(concepts, known))

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        return tree_depth(concepts, witness, partial(_branches, concepts))

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance splits the class."]
        return ["A concept agrees with every path of this tree:", *draw_witness_tree(concepts, witness)]


def _first_tree(concepts: ConceptClass, trees: Trees, depth: int) -> Witness | None:
    columns = trees.columns

    def grow(subset: int, depth: int) -> Witness | None:
        trees.tick()
        if depth >= 8 and 16 * subset.bit_count() <= columns.size:
            # Hundreds of nodes are to come, so shorter bitsets repay packing the set afresh.
            packed = Columns(concepts, trees.tick, columns.rows[columns.members(subset)])
            return _first_tree(concepts, Trees(packed, trees.tick, trees.memory // 2), depth)
        if (column := trees.root(subset, depth)) is None:
            return None
        instance = columns.instances[column]
        cells = {
            concepts.table.item(columns.rows.item(cell.bit_length() - 1), instance): cell
            for cell in trees.branches(subset, depth, column)
        }
        branches: Witness = [
            [label, grow(cells[label], depth - 1) if depth > 1 else {}] for label in sorted(cells)
        ]
        return {"instance": instance, "branches": branches}

    return grow(columns.everything, depth)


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
