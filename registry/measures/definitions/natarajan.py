"""The Natarajan dimension, N."""

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension, Relation
from registry.measures.interval import Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import climb, depth_ceiling
from registry.measures.splitting.borrowing import borrow, is_binary
from registry.measures.splitting.cubes import shattered, sides_for
from registry.measures.splitting.nesting import is_nested
from registry.measures.splitting.splitter import Splitter
from registry.measures.witnesses.drawing import pattern_lines
from registry.measures.witnesses.reading import opposite_patterns


@DIMENSIONS.add
class Natarajan(Dimension):
    """N: the largest set with two patterns, different at every instance, whose every mixture is in the class.

    The witness is `{"instances": [...], "f": [...], "g": [...]}`.
    """

    name = "natarajan"
    after = ("level_littlestone", "vc")
    relations = (Relation("level_littlestone", "natarajan", holds_for=is_binary),)

    def ceiling(self, concepts: ConceptClass) -> int:
        return depth_ceiling(concepts)

    def search(self, concepts: ConceptClass, search: Search) -> None:
        def both_labels(instances: list[int]) -> Witness:
            columns = concepts.table[:, instances]
            return {
                "instances": instances,
                "f": columns.max(axis=0).tolist(),
                "g": columns.min(axis=0).tolist(),
            }

        def find(size: int) -> Witness:
            if (found := shattered(splitter, sides_for(splitter, size), size)) is None:
                return None
            return {
                "instances": [instance for instance, _, _ in found],
                "f": [splitter.label(side, instance) for instance, side, _ in found],
                "g": [splitter.label(side, instance) for instance, _, side in found],
            }

        search.at_least(0, both_labels([]))
        if concepts.is_binary:
            borrow("level_littlestone", concepts, search, both_labels)
            return
        if search.upper > 1 and is_nested(concepts.table, search.tick):
            search.at_most(1)
        splitter = Splitter.of(concepts, search)
        climb(search, find)

    def check(self, concepts: ConceptClass, witness: Witness) -> int:
        instances, f, g = opposite_patterns(concepts, witness)
        rows = concepts.table[:, instances]
        mixtures = rows[((rows == f) | (rows == g)).all(axis=1)]
        if len({mixture.tobytes() for mixture in mixtures}) < 2 ** len(instances):
            raise BadWitness("A mixture of f and g is not in the class.")
        return len(instances)

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness["instances"]:
            return ["No instance splits the class."]
        return [
            "Take f's label or g's at each of these instances, and some concept agrees:",
            *pattern_lines(concepts, witness["instances"], {"f": witness["f"], "g": witness["g"]}),
        ]
