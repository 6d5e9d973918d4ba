"""The level-constrained Littlestone dimension, D."""

from collections.abc import Iterator, Mapping
from functools import cache

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, Dimension
from registry.measures.drawing import listing
from registry.measures.interval import Interval, Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import climb, depth_ceiling
from registry.measures.shattering.columns import Columns
from registry.measures.shattering.examples import draw_witness_tree, instance_list, level_tree
from registry.measures.shattering.levels import Levels


@DIMENSIONS.add
class LevelLittlestone(Dimension):
    """D: the depth of the deepest shattered tree that asks one instance on each level.

    A set of concepts level-shatters the empty tuple, and (x1..xd) if two of its cells at x1 level-shatter
    (x2..xd). Order matters, and the two labels may differ from node to node (Hanneke, Raman, Shaeiri and
    Subedi, arXiv 2411.01634). The witness is the tuple, as a list of instance codes.
    """

    name = "level_littlestone"
    twin = "vc"
    """The dimension that equals this one wherever both are defined."""

    def ceiling(self, concepts: ConceptClass) -> int:
        return depth_ceiling(concepts)

    def search(self, concepts: ConceptClass, search: Search) -> None:
        search.at_least(0, [])
        if (twin := search.known.get(self.twin)) and twin.witness:
            search.at_least(len(twin.witness), twin.witness)
            if not search.open:
                return

        @cache
        def levels() -> Levels:
            return Levels(Columns(concepts, search.tick), search.tick)

        def find(length: int) -> list[int] | None:
            found = levels().first(length)
            return found and [levels().columns.instances[column] for column in found]

        climb(search, find)

    def borrow(self, concepts: ConceptClass, known: Mapping[str, Interval]) -> Iterator[Witness]:
        for name in "level_littlestone", "vc":
            if name in known and known[name].witness:
                yield known[name].witness

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        level_tree(concepts, instance_list(concepts, witness))
        return len(witness)

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance splits the class."]
        return [
            f"Shattered, in this order: {listing([concepts.instances[x] for x in witness])}",
            *draw_witness_tree(concepts, level_tree(concepts, witness)),
        ]
