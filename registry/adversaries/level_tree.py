from registry.adversaries import ADVERSARIES
from registry.adversaries.trees import Plan, TreeAdversary, shattered_tree
from registry.classes import ConceptClass
from registry.measures import Witness


@ADVERSARIES.add
class LevelTree(TreeAdversary):
    """Plays a level-shattered tuple, and forces min(D, T) mistakes, or half on a randomized learner."""

    name = "level-tree"
    witnesses = ("level_littlestone",)

    def plan(self, concepts: ConceptClass, witness: Witness) -> Plan:
        return shattered_tree(concepts, witness, self.rules.horizon)
