"""With two labels at each instance, most dimensions equal one that has a faster search."""

from collections.abc import Callable

from registry.classes import ConceptClass
from registry.measures import clock
from registry.measures.dimension import DIMENSIONS
from registry.measures.interval import Witness
from registry.measures.search import Search


def is_binary(concepts: ConceptClass) -> bool:
    return concepts.is_binary


def borrow(name: str, concepts: ConceptClass, search: Search, convert: Callable[[Witness], Witness]) -> None:
    """Report the result of the equal dimension `name`, searching it unless that was done for as long."""
    equal, known = DIMENSIONS[name](), search.known.get(name)
    inner = Search(0, search.upper, search.deadline, known=search.known, memory=search.memory)
    searched = False
    if known and known.witness is not None:
        inner.at_least(equal.check(concepts, known.witness), known.witness)
        searched = not inner.open or known.budget >= search.deadline - clock.now()
    try:
        if not searched:
            equal.search(concepts, inner)
    finally:
        if inner.witness is not None:
            search.at_least(inner.lower, convert(inner.witness))
        search.at_most(inner.upper)
