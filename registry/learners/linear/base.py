"""What the learners of linear classes share."""

from collections.abc import Iterable
from typing import ClassVar

from registry.errors import RegistryError
from registry.games import Bound, Learner, Record


class LinearLearner(Learner):
    """A learner with a bound on its total loss, which depends on the points and labels that were played."""

    deterministic = True
    approximate: ClassVar[bool] = False
    """An approximation of another learner shows that one's bound, as a reference."""

    def loss_bound(self, record: Record) -> float | None:
        """None where the game is outside the theorem's conditions."""
        raise NotImplementedError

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


def positive(**parameters: float | None) -> None:
    """Refuse, by name, a parameter that is given and is not positive."""
    for name, value in parameters.items():
        if value is not None and not value > 0:
            raise RegistryError(f"The parameter {name} must be positive, not {value:g}.")
