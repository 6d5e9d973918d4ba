"""The state of one search: the ends reached so far, and the time left."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from registry.measures import clock
from registry.measures.interval import Interval, Value, Witness, as_value

DEFAULT_MEMORY = 2 * 10**9


class OutOfTime(Exception):
    """The budget is spent. What the search has reported so far stands."""


@dataclass
class Search:
    """A search reports each step here at once, so that a deadline or Ctrl-C loses nothing proved."""

    lower: Value
    upper: Value
    deadline: float
    """On `clock.now`."""
    witness: Witness = None
    lower_origin: str = "size"
    upper_origin: str = "size"
    known: Mapping[str, Interval] = field(default_factory=dict)
    """What is proved about the other dimensions of the class."""
    memory: int = DEFAULT_MEMORY
    """The bytes that memo tables may take."""

    @property
    def open(self) -> bool:
        return self.lower < self.upper

    def tick(self) -> None:
        if clock.now() > self.deadline:
            raise OutOfTime

    def at_least(self, value: Value, witness: Witness = None) -> None:
        """Report a lower end, proved by `witness` or else by exhaustive search."""
        if self._improves(value - self.lower, witness):
            self.lower, self.lower_origin = as_value(value), self._keep(witness)

    def at_most(self, value: Value, witness: Witness = None) -> None:
        """Report an upper end, proved by `witness` or else by exhaustive search."""
        if self._improves(self.upper - value, witness):
            self.upper, self.upper_origin = as_value(value), self._keep(witness)

    def _improves(self, gain: Value, witness: Witness) -> bool:
        return gain > 0 or (gain == 0 and witness is not None and self.witness is None)

    def _keep(self, witness: Witness) -> str:
        if witness is None:
            return "search"
        self.witness = witness
        return "witness"
