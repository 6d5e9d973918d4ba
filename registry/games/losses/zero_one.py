"""The loss of finite classes: one minus the probability given to the true label."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from registry.classes import ConceptClass, Sequence
from registry.games.losses import LOSSES, BadMove, Loss
from registry.games.outcome import Transcript
from registry.measures.minimax_regret import minimax_regret
from registry.measures.projection import project

_SUM_TOLERANCE = 1e-6
_CHUNK_CELLS = 1 << 24


@LOSSES.add
class ZeroOne(Loss):
    name = "zero-one"
    draws = True
    concepts: ConceptClass

    def admit_instance(self, instance: Any) -> int:
        if not isinstance(instance, int | np.integer) or not 0 <= instance < len(self.concepts.instances):
            raise BadMove(f"played {instance!r}, which is not the code of an instance")
        return int(instance)

    def admit_prediction(self, prediction: Any, deterministic: bool) -> Any:
        if type(prediction) is int or not isinstance(prediction, Mapping):
            return {self.admit_label(prediction): 1.0}
        try:
            chances = {self.admit_label(label): float(chance) for label, chance in prediction.items()}
        except (TypeError, ValueError):
            raise BadMove("gave a probability that is not a number") from None
        total = sum(chances.values())
        if math.isnan(total) or min(chances.values(), default=0) < 0:
            raise BadMove("gave a probability that is negative or NaN")
        if abs(total - 1) > _SUM_TOLERANCE:
            raise BadMove(f"gave probabilities that sum to {total:.6g}, not 1")
        chances = {label: chances[label] / total for label in sorted(chances) if chances[label]}
        if deterministic and len(chances) > 1:
            raise BadMove("declares deterministic = True, but spread its prediction over several labels")
        return chances

    def admit_label(self, label: Any) -> int:
        if not isinstance(label, int | np.integer | np.bool_) or not 0 <= label < 2**31:
            raise BadMove(f"gave {label!r:.60}, which is not a label code (a whole number from 0)")
        return int(label)

    def settle(self, prediction: Any, label: int, coin: float) -> tuple[Any, float]:
        for drawn, chance in prediction.items():  # noqa: B007 (the last label takes what rounding leaves)
            coin -= chance
            if coin < 0:
                break
        return drawn, 1.0 - prediction.get(label, 0.0)

    def best_loss(self, sequence: Sequence, labels: list[Any]) -> float:
        return float(errors(self.concepts, sequence.instances, labels).min())

    def mistakes(self, transcript: Transcript) -> int:
        return sum(map(int.__ne__, transcript.predictions, transcript.labels))

    def sequence_branching(self, sequence: Sequence) -> int:
        return project(self.concepts, sequence.rounds).root.rank

    def minimax(self, sequence: Sequence, setting: str) -> float | None:
        if setting == "realizable":
            return self.sequence_branching(sequence)
        return minimax_regret(self.concepts, sequence.rounds)


def errors(concepts: ConceptClass, instances: Any, labels: Any) -> Any:
    """Each concept's number of errors on these labels."""
    step, truth = max(1, _CHUNK_CELLS // len(concepts)), np.asarray(labels)
    return sum(
        (concepts.table.take(instances[start : start + step], axis=1) != truth[start : start + step]).sum(
            axis=1
        )
        for start in range(0, len(instances), step)
    )
