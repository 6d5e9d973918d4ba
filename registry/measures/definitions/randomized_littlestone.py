"""The randomized Littlestone dimension."""

import math
from fractions import Fraction

from registry.classes import ConceptClass
from registry.measures.dimension import DIMENSIONS, Dimension, Relation
from registry.measures.interval import Value, Witness, as_value
from registry.measures.search import Search
from registry.measures.shattering.climb import depth_ceiling
from registry.measures.splitting.hedging import Hedging
from registry.measures.splitting.splitter import Splitter
from registry.measures.values import fractional
from registry.measures.witnesses.preorder import draw_preorder, preorder_value

_GREEDY_DEPTHS = (5, 40)
_NEAR = Fraction(1, 200)


@DIMENSIONS.add
class RandomizedLittlestone(Dimension):
    """The expected mistakes that can be forced on a randomized learner who does not see the sequence.

    It is L with `fractional` for `rank`, and an exact fraction. The witness is the adversary's tree, which
    need not be complete, in the flat format of `registry.measures.witnesses.preorder`.
    """

    name = "randomized_littlestone"
    after = ("littlestone",)
    relations = (
        Relation("randomized_littlestone", "littlestone", up=math.ceil),
        Relation(
            "littlestone",
            "randomized_littlestone",
            up=lambda mistakes: Fraction(mistakes, 2),
            down=lambda loss: math.floor(2 * loss),
        ),
    )

    def ceiling(self, concepts: ConceptClass) -> int:
        return depth_ceiling(concepts)

    def search(self, concepts: ConceptClass, search: Search) -> None:
        search.at_least(0, [None] if len(concepts) > 1 else [])
        if not search.open:
            return
        hedging = Hedging(Splitter.of(concepts, search))
        search.at_most(hedging.ceiling())
        for depth in _GREEDY_DEPTHS:
            value, tree = hedging.tree(depth)
            search.at_least(value, tree)
            if None not in tree:
                break
        # Values well above the truth are quick to refute, so the upper end comes down before the last search.
        while search.open:
            gap = search.upper - search.lower
            floor = search.lower + (Fraction(gap, 4) if gap > _NEAR else 0)
            search.at_most(hedging.improve(floor, lambda: search.at_least(*hedging.tree(0))))

    def check(self, concepts: ConceptClass, witness: Witness) -> Value:
        return as_value(preorder_value(concepts, witness, _fractional))

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        if not witness:
            return ["No instance splits the class."]
        return ["The adversary asks along this tree:", *draw_preorder(concepts, witness)]


def _fractional(values: list[Value], singles: int) -> Value:
    """With single concepts, which are worth 0, the best mean takes either none of them or all."""
    with_all = Fraction(len(values) + singles - 1 + sum(values), len(values) + singles)
    return max(with_all, fractional(map(Fraction, values))) if values else with_all
