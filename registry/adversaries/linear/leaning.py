from typing import Any

from registry.games.losses import LOSSES
from registry.games.losses.linear import LinearLoss


def against_leaning(concepts: Any, prediction: float) -> float:
    """The sign that a prediction for a linear class does not favour; +1 on a tie."""
    loss = LOSSES[concepts.loss](concepts)
    assert isinstance(loss, LinearLoss)
    return -loss.leaning(prediction)
