import math
from collections import deque
from collections.abc import Iterable, Mapping

import numpy as np

from registry.adversaries import ADVERSARIES
from registry.classes import LinearClass, Sequence
from registry.classes.arrays import Floats
from registry.games import Adversary, Arena, Bound, Record
from registry.games.losses.threshold import halving_mistakes
from registry.measures import Witness


@ADVERSARIES.add
class MedianFirst(Adversary):
    """Plays the median, then the quartiles, and so on, and contradicts the learner while a threshold can.

    Each level holds the point that splits the consistent labelings most evenly, whatever the labels so far.
    So the order is fixed in advance, and forces floor(log2(n + 1)) mistakes even on a learner that knows it.
    """

    name = "median-first"
    deterministic = True
    settings = ("realizable",)
    losses = ("threshold",)

    def build_sequence(
        self,
        concepts: LinearClass,
        given: Sequence | None,
        witnesses: Mapping[str, Witness],
        rng: np.random.Generator,
    ) -> Sequence:
        assert given is not None
        values, ranks = np.unique(given.instances[:, 0], return_inverse=True)
        depths, ranges = np.zeros(len(values), dtype=int), deque([(0, len(values), 0)])
        while ranges:
            low, high, depth = ranges.popleft()
            if low < high:
                depths[middle := (low + high) // 2] = depth
                ranges += [(low, middle, depth + 1), (middle + 1, high, depth + 1)]
        return Sequence(given.name, given.instances[np.argsort(depths[ranks], kind="stable")])

    def start(self, arena: Arena) -> None:
        self.low, self.high = -math.inf, math.inf

    def label(self, instance: Floats, prediction: float) -> float:
        if self.low < (value := float(instance[0])) < self.high:
            self.low, self.high = (value, self.high) if prediction > 0 else (self.low, value)
        return 1.0 if value >= self.high else -1.0

    def bounds(self, record: Record) -> Iterable[Bound]:
        return [Bound("median-first forces", halving_mistakes(record.instances), side="lower", on="loss")]
