"""Running searches: in a helpful order, within a budget, and with every witness checked."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from registry.classes import ConceptClass
from registry.errors import RegistryError
from registry.measures import clock
from registry.measures.dimension import DIMENSIONS, Dimension
from registry.measures.interval import Interval
from registry.measures.relations import narrow
from registry.measures.search import DEFAULT_MEMORY, OutOfTime, Search

DEFAULT_BUDGET = 10.0


def dimensions(
    concepts: Any,
    only: Iterable[str] | str | None = None,
    budget: float = DEFAULT_BUDGET,
    memory: int = DEFAULT_MEMORY,
) -> dict[str, Interval]:
    """The dimensions of a class, each searched for at most `budget` seconds. No database is needed.

    `concepts` is whatever `Registry.add_class` takes. A dimension that is undefined for the class, as `vc`
    is with three labels, is left out.

    >>> str(dimensions([[0, 0], [0, 1], [1, 1]], only="branching")["branching"])
    '1'
    """
    from registry.readers import read_class

    names, finite = dimension_names(only), read_class(concepts).concepts
    if not isinstance(finite, ConceptClass):
        raise RegistryError("A linear class has no combinatorial dimensions here. Give a table of labels.")
    return measure(finite, names, budget=budget, memory=memory)


def dimension_names(only: Iterable[str] | str | None) -> list[str]:
    """The names asked for, checked; all of them for None."""
    if only is None:
        return list(DIMENSIONS)
    names = only.split(",") if isinstance(only, str) else only
    return [DIMENSIONS.find(name.strip()).name for name in names]


def measure(
    concepts: ConceptClass,
    names: Iterable[str],
    *,
    budget: float = DEFAULT_BUDGET,
    memory: int = DEFAULT_MEMORY,
    known: Mapping[str, Interval] | None = None,
    report: Callable[[dict[str, Interval]], None] | None = None,
) -> dict[str, Interval]:
    """Narrow what is `known` by searching for `names`, and return every interval.

    `report` gets the intervals after each search, also after one that Ctrl-C cut short.
    """
    if not budget >= 0:
        raise RegistryError(f"The budget must be a number of seconds, 0 or more, not {budget}.")
    if not memory > 0:
        raise RegistryError(f"The memory for a search must be a positive number of bytes, not {memory}.")
    intervals = dict(known or {})
    for dimension in _in_order(names):
        if not dimension.applies(concepts) or not needs_search(dimension.name, known or {}, budget):
            continue
        started = clock.now()
        intervals.setdefault(dimension.name, Interval(0, dimension.ceiling(concepts)))
        intervals = narrow(concepts, intervals)
        before = intervals[dimension.name]
        search = _resume(dimension, concepts, intervals, started + budget, memory)
        interrupt = None
        try:
            dimension.search(concepts, search)
        except OutOfTime:
            pass
        except KeyboardInterrupt as error:
            interrupt = error
        intervals[dimension.name] = replace(
            _conclude(dimension, concepts, before, search),
            seconds=before.seconds + clock.now() - started,
            budget=before.budget if interrupt else max(before.budget, budget),
        )
        intervals = _with_witnesses(concepts, narrow(concepts, intervals))
        if report:
            report(intervals)
        if interrupt:
            raise interrupt
    return intervals


def needs_search(name: str, intervals: Mapping[str, Interval], budget: float) -> bool:
    """Whether a search with this budget could add anything: a narrower interval, or a missing witness."""
    if (interval := intervals.get(name)) is None:
        return True
    kind = DIMENSIONS[name]
    settled = interval.exact and (kind.witnessed_end is None or kind.cites_witness(interval))
    return not settled and budget > interval.budget


def _with_witnesses(concepts: ConceptClass, intervals: dict[str, Interval]) -> dict[str, Interval]:
    """Where a relation raised a lower end past its witness, borrow one that reaches it."""
    for name, interval in intervals.items():
        if interval.lower_origin == "witness" or name not in DIMENSIONS:
            continue
        dimension = DIMENSIONS[name]()
        for witness in dimension.borrow(concepts, intervals):
            if (proved := dimension.check(concepts, witness)) >= interval.lower:
                better = replace(interval, lower=proved, lower_origin="witness", witness=witness)
                return _with_witnesses(concepts, narrow(concepts, {**intervals, name: better}))
    return intervals


def _in_order(names: Iterable[str]) -> list[Dimension]:
    wanted = {DIMENSIONS.find(name).name for name in names}
    return [DIMENSIONS[name]() for name in _helpful_order() if name in wanted]


@cache
def _helpful_order() -> list[str]:
    return list(TopologicalSorter({name: kind.after for name, kind in DIMENSIONS.items()}).static_order())


def _resume(
    dimension: Dimension, concepts: ConceptClass, known: dict[str, Interval], deadline: float, memory: int
) -> Search:
    """A search from what is known. The witnessed end goes back to its witness, so that one is found."""
    old = known[dimension.name]
    search = Search(
        old.lower, old.upper, deadline, old.witness, old.lower_origin, old.upper_origin, known, memory
    )
    proved = None if old.witness is None else dimension.check(concepts, old.witness)
    origin = "size" if proved is None else "witness"
    if dimension.witnessed_end == "lower":
        search.lower, search.lower_origin = proved or 0, origin
    elif dimension.witnessed_end == "upper":
        search.upper, search.upper_origin = dimension.ceiling(concepts) if proved is None else proved, origin
    return search


def _conclude(dimension: Dimension, concepts: ConceptClass, before: Interval, search: Search) -> Interval:
    end = dimension.witnessed_end
    if end and dimension.cites_witness(search):
        claimed, proved = getattr(search, end), dimension.check(concepts, search.witness)
        if proved != claimed:
            raise AssertionError(f"the {dimension.name} search claims {claimed}; its witness shows {proved}")
    after = replace(before, witness=search.witness)
    if search.lower >= before.lower:
        after = replace(after, lower=search.lower, lower_origin=search.lower_origin)
    if search.upper <= before.upper:
        after = replace(after, upper=search.upper, upper_origin=search.upper_origin)
    if after.lower > after.upper:
        raise AssertionError(f"the ends of {dimension.name} crossed: {after.lower} > {after.upper}")
    return after
