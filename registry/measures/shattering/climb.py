"""From "is it at least d?" to an interval."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from registry.classes import ConceptClass
from registry.measures.interval import Witness
from registry.measures.search import OutOfTime, Search

Find = Callable[[int], Witness | None]
"""The first example of a value of 1 or more, or None if there is none."""


def depth_ceiling(concepts: ConceptClass) -> int:
    """A tree of depth d has 2^d distinct concepts at its leaves, and d distinct instances on a path."""
    return min(len(concepts).bit_length() - 1, len(concepts.instances))


def climb(search: Search, find: Find) -> None:
    """Find examples of growing values until there is none.

    If a tenth of the budget does not settle it, the next tenth goes to the upper end, since values far
    above the truth are quick to refute. An example from an earlier search is found again, because it may
    have been borrowed: the witness of an exact value is `find`'s, however the value was reached.
    """
    value = max(int(search.lower), 1)

    def ascend() -> None:
        nonlocal value
        while value <= search.upper:
            if _ask(search, find, value):
                value += 1

    tenth = (search.deadline - time.monotonic()) / 10
    with _at_most(search, tenth):
        ascend()
    with _at_most(search, tenth):
        while search.upper > value:
            if _ask(search, find, int(search.upper)):
                return
    ascend()


def _ask(search: Search, find: Find, value: int) -> bool:
    search.tick()
    if (witness := find(value)) is None:
        search.at_most(value - 1)
        return False
    search.at_least(value, witness)
    search.witness = witness
    return True


@contextmanager
def _at_most(search: Search, seconds: float) -> Iterator[None]:
    deadline = search.deadline
    search.deadline = min(deadline, time.monotonic() + seconds)
    try:
        with suppress(OutOfTime):
            yield
    finally:
        search.deadline = deadline
