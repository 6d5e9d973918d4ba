from registry.adversaries import ADVERSARIES
from registry.adversaries.trees import Plan, TreeAdversary, cut
from registry.classes import ConceptClass
from registry.measures import Witness


@ADVERSARIES.add
class BranchingTree(TreeAdversary):
    """Plays the levels on which B's tree branches, and forces min(B, log2(T + 1)) mistakes, or half.

    A tree with b branchings on every path has 2^b - 1 of them in all, so its other levels can be left out.
    """

    name = "branching-tree"
    witnesses = ("branching",)

    def plan(self, concepts: ConceptClass, witness: Witness) -> Plan:
        return cut(concepts, witness, (self.rules.horizon + 1).bit_length() - 1)
