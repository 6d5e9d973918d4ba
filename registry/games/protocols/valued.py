"""What the losses of the other protocols share."""

from abc import abstractmethod

from registry.classes import Sequence
from registry.errors import TooLarge
from registry.games.losses.zero_one import ZeroOne


class ProtocolLoss(ZeroOne):
    """The zero-one loss, with the value of another protocol as its minimax."""

    @abstractmethod
    def value(self, sequence: tuple[int, ...]) -> int:
        """The mistakes that can be forced on the best deterministic learner, or `TooLarge`."""

    def minimax(self, sequence: Sequence, setting: str) -> float | None:
        try:
            return self.value(sequence.rounds) if setting == "realizable" else None
        except TooLarge:
            return None
