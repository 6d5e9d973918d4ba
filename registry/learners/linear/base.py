"""What the learners of linear classes share."""

import copy
from collections.abc import Iterable
from typing import ClassVar

from registry.classes.arrays import Floats
from registry.errors import RegistryError
from registry.games import Bound, Learner, Record
from registry.games.losses import LOSSES


class LinearLearner(Learner):
    """A learner with a bound on its total loss, which depends on the points and labels that were played."""

    deterministic = True
    approximate: ClassVar[bool] = False
    """An approximation of another learner shows that one's bound, as a reference."""

    def loss_bound(self, record: Record) -> float | None:
        """None where the game is outside the theorem's conditions."""
        raise NotImplementedError

    def uniform_bound(
        self, horizon: int, support: Floats, best_loss: float, label_bound: float
    ) -> float | None:
        """A bound on its total loss, linear in L*, for all sequences of these points; None if it has none."""
        return None

    def numerical_error(self, record: Record) -> float:
        """How far the total loss may be from that of exact arithmetic. It can cost a replay."""
        return 0.0

    def bounds(self, record: Record) -> Iterable[Bound]:
        if (value := self.loss_bound(record)) is None:
            return ()
        if self.approximate:
            return [Bound(f"{self.name} reference", value, role="reference", on="loss")]
        slack = self.numerical_error(record) if record.score.learner_loss > value else 0.0
        return [Bound(f"{self.name} guarantee", value, on="loss", slack=slack)]


class IntegratingLearner(LinearLearner):
    """A learner whose bound is proved for exact integrals. `refine` divides the step of its quadrature."""

    def __init__(self, refine: int = 1) -> None:
        positive(refine=refine)
        self.refine = refine

    def lay_out(self) -> None:
        """Put the prior on a grid as fine as `refine` says, with no label heard."""
        raise NotImplementedError

    def numerical_error(self, record: Record) -> float:
        """The change in the total loss when the step is halved."""
        finer, loss, total = copy.copy(self), LOSSES[record.concepts.loss](record.concepts), 0.0
        finer.refine *= 2
        finer.lay_out()
        for point, label in zip(record.instances, record.transcript.labels, strict=True):
            total += loss.settle(finer.predict(point), label, 0.0)[1]
            finer.update(point, label)
        return abs(total - record.score.learner_loss)


def positive(**parameters: float) -> None:
    """Refuse, by name, a parameter that is not positive."""
    for name, value in parameters.items():
        if not value > 0:
            raise RegistryError(f"The parameter {name} must be positive, not {value:g}.")
