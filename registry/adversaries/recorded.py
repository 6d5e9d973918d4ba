from typing import Any

from registry.adversaries import ADVERSARIES
from registry.classes import Sequence
from registry.classes.linear import LINEAR_LOSSES
from registry.games import Adversary, Arena
from registry.games.losses import LOSSES
from registry.games.players import SETTINGS


@ADVERSARIES.add
class Recorded(Adversary):
    """Plays the labels stored with the sequence; with `shuffle`, in an order drawn by seed."""

    name = "recorded"
    plays = "labelled"
    deterministic = True
    settings = SETTINGS
    losses = ("zero-one", *LINEAR_LOSSES)

    def __init__(self, shuffle: bool = False) -> None:
        self.shuffles = shuffle

    def setting_for(self, concepts: Any, sequence: Sequence | None) -> str:
        assert sequence is not None
        assert sequence.labels is not None
        if concepts.loss not in ("zero-one", "threshold"):  # only mistakes can be realizable
            return "agnostic"
        best_loss = LOSSES[concepts.loss](concepts).best_loss(sequence, sequence.labels.tolist())
        return "agnostic" if best_loss else "realizable"

    def start(self, arena: Arena) -> None:
        self.labels = iter(arena.labels.tolist())

    def label(self, instance: Any, prediction: Any) -> Any:
        return next(self.labels)
