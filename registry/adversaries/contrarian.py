from collections.abc import Mapping

from registry.adversaries import ADVERSARIES
from registry.adversaries.ties import least_likely
from registry.games import Adversary, Arena
from registry.measures.parts import parts_of


@ADVERSARIES.add
class Contrarian(Adversary):
    """Gives the label that the learner thinks least likely, of those that the class gives the instance."""

    name = "contrarian"
    deterministic = True

    def start(self, arena: Arena) -> None:
        self.parts = parts_of(arena.concepts)

    def label(self, instance: int, prediction: Mapping[int, float]) -> int:
        return least_likely(self.parts.labels(instance), prediction)[0]
