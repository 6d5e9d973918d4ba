"""What is proved about one dimension of one class."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

Value = int | Fraction
Witness = Any
"""Plain JSON data (lists, dicts with text keys, Python ints) in instance and label codes."""


def as_value(number: Value | str) -> Value:
    """An `int` where the number is whole, else a `Fraction`."""
    if type(number) is int:
        return number
    fraction = Fraction(number)
    return int(fraction) if fraction.denominator == 1 else fraction


@dataclass(frozen=True)
class Interval:
    """The dimension lies in [lower, upper], and both ends are proved.

    An end's origin is `witness`, `search` (an exhaustive one), `size` (counting alone), or the name of
    the dimension from which a relation carried it over.
    """

    lower: Value
    upper: Value
    witness: Witness = None
    lower_origin: str = "size"
    upper_origin: str = "size"
    seconds: float = 0.0
    """The time that searches have spent on it."""
    budget: float = 0.0
    """The largest budget that a search has run to its end."""

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    def __str__(self) -> str:
        return str(self.lower) if self.exact else f"{self.lower} to {self.upper}"
