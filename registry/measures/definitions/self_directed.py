"""The mistakes of self-directed learning."""

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension
from registry.measures.interval import Value, Witness
from registry.measures.search import Search
from registry.measures.shattering.climb import depth_ceiling
from registry.measures.splitting.directing import SelfDirection
from registry.measures.splitting.splitter import Splitter
from registry.measures.values import rank
from registry.measures.witnesses.preorder import draw_preorder, preorder_value


@DIMENSIONS.add
class SelfDirected(Dimension):
    """The mistakes of the best deterministic learner who picks each next instance itself.

    It is L with min over the instances for max. The witness, for the upper end, is the learner's tree of
    questions, in the flat format of `registry.measures.witnesses.preorder`.
    """

    name = "self_directed"
    witnessed_end = "upper"

    def ceiling(self, concepts: ConceptClass) -> int:
        return depth_ceiling(concepts)

    def search(self, concepts: ConceptClass, search: Search) -> None:
        splitter = Splitter.of(concepts, search)
        direction = SelfDirection(splitter)
        while not direction.within(splitter.everything, int(search.lower)):
            search.at_least(search.lower + 1)
        preorder, waiting = [], [splitter.everything] if len(concepts) > 1 else []
        while waiting:
            subset = waiting.pop()
            preorder.append(instance := direction.choice(subset))
            cells = splitter.by_label(splitter.cells(subset, instance), instance)
            waiting.extend(cell for _, cell in reversed(cells))
        search.at_most(search.lower, preorder)

    def check(self, concepts: ConceptClass, witness: Witness) -> Value:
        value = preorder_value(
            concepts, witness, lambda values, singles: rank([*map(int, values), *[0] * singles])
        )
        if None in witness:
            raise BadWitness("The learner's tree must go on until one concept is left.")
        return value

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance splits the class."]
        return [
            "The learner asks along this tree, and guesses the branch with the most mistakes ahead:",
            *draw_preorder(concepts, witness),
        ]
