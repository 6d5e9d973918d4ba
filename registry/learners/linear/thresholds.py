"""Two learners of thresholds: the same bisection, of the known points and of the line."""

from typing import Any

import numpy as np

from registry.classes.arrays import Floats
from registry.games import Learner
from registry.games.losses.linear import LinearView
from registry.games.losses.threshold import halving_mistakes
from registry.learners import LEARNERS


@LEARNERS.add
class ThresholdHalving(Learner):
    """Follows the majority of the consistent labelings of the known points.

    Labeling k gives +1 to the points of rank k and above, so the consistent ones form a range. Each mistake
    at least halves it. A label that none of them gives is ignored.
    """

    name = "threshold-halving"
    knows = "multiset"
    deterministic = True
    settings = ("realizable",)
    losses = ("threshold",)

    def start(self, concepts: LinearView, sequence: Floats, rng: np.random.Generator) -> None:
        self.ranks = {value: rank for rank, value in enumerate(np.unique(sequence).tolist())}
        self.low, self.high = 0, len(self.ranks)

    def predict(self, instance: Floats) -> float:
        rank = self.ranks[instance[0]]
        return 1.0 if rank - self.low + 1 >= self.high - rank else -1.0

    def update(self, instance: Floats, label: float) -> None:
        if self.low <= (rank := self.ranks[instance[0]]) < self.high:
            self.low, self.high = (self.low, rank) if label > 0 else (rank + 1, self.high)

    def guarantee(self, concepts: Any, sequence: Floats) -> float:
        return halving_mistakes(sequence)


@LEARNERS.add
class ThresholdMidpoint(Learner):
    """Puts the threshold in the middle of the consistent interval, without knowing later points.

    The interval starts as (-R, R). It has no guarantee: `bisect` makes it wrong in every round.
    """

    name = "threshold-midpoint"
    knows = "nothing"
    deterministic = True
    settings = ("realizable",)
    losses = ("threshold",)

    def start(self, concepts: LinearView, sequence: None, rng: np.random.Generator) -> None:
        self.low, self.high = -concepts.radius, concepts.radius

    def predict(self, instance: Floats) -> float:
        return 1.0 if instance[0] > self.low and instance[0] >= self.low / 2 + self.high / 2 else -1.0

    def update(self, instance: Floats, label: float) -> None:
        if self.low <= (value := float(instance[0])) <= self.high:
            self.low, self.high = (self.low, value) if label > 0 else (value, self.high)
