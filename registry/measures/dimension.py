"""What a dimension must provide. Each is one file in `definitions/`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from registry.catalog import Catalog
from registry.classes import ConceptClass
from registry.errors import RegistryError
from registry.measures.interval import Interval, Value, Witness
from registry.measures.search import Search


class BadWitness(RegistryError):
    """A witness is malformed, or is no example of what it should show."""


@dataclass(frozen=True)
class Relation:
    """A proved inequality between two dimensions; by default `smaller <= larger`."""

    smaller: str
    larger: str
    up: Callable[[Value], Value] = lambda value: value
    """From a lower end of `smaller` to a lower end of `larger`."""
    down: Callable[[Value], Value] = lambda value: value
    """From an upper end of `larger` to an upper end of `smaller`."""
    holds_for: Callable[[ConceptClass], bool] = lambda concepts: True


class Dimension(ABC):
    """A combinatorial dimension. The first paragraph of a subclass's docstring defines it for users."""

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when a search is corrected: stored intervals of an older version start afresh. Views show
    them until then, so where a value was wrong, also delete its rows in a migration."""
    witnessed_end: ClassVar[Literal["lower", "upper"] | None] = "lower"
    relations: ClassVar[tuple[Relation, ...]] = ()
    after: ClassVar[tuple[str, ...]] = ()
    """Dimensions whose results help this search, and so go first when both are asked for."""

    @classmethod
    def cites_witness(cls, ends: Interval | Search) -> bool:
        """Whether the end that a witness can prove is said to come from one."""
        return cls.witnessed_end is not None and getattr(ends, f"{cls.witnessed_end}_origin") == "witness"

    def applies(self, concepts: ConceptClass) -> bool:
        return True

    @abstractmethod
    def ceiling(self, concepts: ConceptClass) -> Value:
        """An upper bound from the size of the table alone."""

    @abstractmethod
    def search(self, concepts: ConceptClass, search: Search) -> None:
        """Narrow `search` until its ends meet, calling `search.tick()` often enough to keep the budget."""

    def borrow(self, concepts: ConceptClass, known: Mapping[str, Interval]) -> Iterable[Witness]:
        """Witnesses made without search from those of other dimensions, for a lower end that has none."""
        return ()

    def check(self, concepts: ConceptClass, witness: Witness) -> Value:
        """The value that a witness proves, or `BadWitness`. It shares no code with the search.

        The witness may come from a stranger, so its shape is checked too.
        """
        raise BadWitness(f"{self.name} has no witnesses.")

    def explain(self, concepts: ConceptClass, witness: Witness) -> list[str]:
        """Lines of plain text that show a witness in the class's own instance and label names."""
        return []


DIMENSIONS: Catalog[type[Dimension]] = Catalog("dimension", "registry.measures.definitions")
