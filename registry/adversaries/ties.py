"""How adversaries break ties, alike on every processor."""

from collections.abc import Mapping

from registry.games import TIE


def best_labels(gains: Mapping[int, float]) -> list[int]:
    """The labels whose gain is within `TIE` of the largest, in the order given.

    >>> best_labels({0: 0.5, 1: 0.2, 2: 0.5 + 1e-12})
    [0, 2]
    """
    enough = max(gains.values()) - TIE
    return [label for label, gain in gains.items() if gain >= enough]


def least_likely(
    labels: Mapping[int, object] | tuple[int, ...], prediction: Mapping[int, float]
) -> list[int]:
    """Those of the labels to which the prediction gives least."""
    return best_labels({label: -prediction.get(label, 0.0) for label in labels})
