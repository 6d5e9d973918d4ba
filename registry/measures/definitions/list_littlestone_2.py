"""The Littlestone dimension for lists of two labels."""

from collections.abc import Iterator
from functools import partial

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension, Relation
from registry.measures.interval import Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import climb
from registry.measures.shattering.columns import Indices
from registry.measures.splitting.splitter import Splitter
from registry.measures.splitting.trees import CompleteTrees, Fork
from registry.measures.witnesses.drawing import draw_witness_tree
from registry.measures.witnesses.reading import is_code, tree_depth

_ARITY = 3


@DIMENSIONS.add
class ListLittlestone2(Dimension):
    """The mistakes that can be forced on a learner who names two labels and does not see the sequence.

    It is the depth of the deepest complete tree with three labels at each node whose every path agrees with
    some concept. The witness is that tree, in the format of `littlestone`.
    """

    name = "list_littlestone_2"
    after = ("littlestone",)
    relations = (Relation("list_littlestone_2", "littlestone"),)

    def ceiling(self, concepts: ConceptClass) -> int:
        depth = 0
        while not concepts.is_binary and _ARITY ** (depth + 1) <= len(concepts):
            depth += 1
        return min(depth, len(concepts.instances))

    def search(self, concepts: ConceptClass, search: Search) -> None:
        def forks(subset: int, least: int) -> Iterator[Fork]:
            for instance in splitter.instances:
                yield instance, splitter.every_cell(subset, instance, least)

        def grow(subset: int, depth: int) -> Witness:
            if not depth:
                return {}
            search.tick()
            if (root := trees.root(subset, depth)) is None:
                return None
            instance, cells = root
            branches = [[label, grow(cell, depth - 1)] for label, cell in splitter.by_label(cells, instance)]
            return {"instance": instance, "branches": branches}

        search.at_least(0, {})
        if search.open:
            splitter = Splitter.of(concepts, search)
            trees = CompleteTrees(splitter, _ARITY, forks)
            climb(search, lambda depth: grow(splitter.everything, depth))

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        return tree_depth(concepts, witness, partial(_branches, concepts))

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance has three labels."]
        return ["A concept agrees with every path of this tree:", *draw_witness_tree(concepts, witness)]


def _branches(concepts: ConceptClass, node: Witness, rows: Indices) -> list[tuple[Witness, Indices]]:
    match node:
        case {"instance": x, "branches": [[low, _], [middle, _], [high, _]] as branches} if (
            len(node) == 2
            and is_code(x, len(concepts.instances))
            and is_code(high, len(concepts.labels))
            and is_code(middle, high)
            and is_code(low, middle)
        ):
            labels = concepts.table[rows, x]
            return [(subtree, rows[labels == label]) for label, subtree in branches]
    raise BadWitness("Each node above the last level must have an instance and three labels, ascending.")
