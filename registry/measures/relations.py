"""Narrowing one dimension's interval from the others'."""

from collections.abc import Mapping
from dataclasses import replace

from registry.classes import ConceptClass
from registry.errors import RegistryError
from registry.measures.dimension import DIMENSIONS
from registry.measures.interval import Interval, as_value


def narrow(concepts: ConceptClass, intervals: Mapping[str, Interval]) -> dict[str, Interval]:
    """The intervals after every relation has been applied until none changes anything.

    A dimension that was never measured still passes bounds along a chain such as D <= B <= L.
    """
    kinds = [kind() for kind in DIMENSIONS.values() if kind().applies(concepts)]
    ends = {kind.name: intervals.get(kind.name) or Interval(0, kind.ceiling(concepts)) for kind in kinds}
    relations = [
        relation
        for kind in kinds
        for relation in kind.relations
        if relation.smaller in ends and relation.larger in ends and relation.holds_for(concepts)
    ]

    def origin(name: str, own_origin: str) -> str:
        return name if name in intervals else own_origin

    changed = True
    while changed:
        changed = False
        for relation in relations:
            smaller, larger = ends[relation.smaller], ends[relation.larger]
            lower, upper = as_value(relation.up(smaller.lower)), as_value(relation.down(larger.upper))
            if lower > larger.upper or upper < smaller.lower:
                raise RegistryError(
                    f"{relation.smaller} ({smaller}) contradicts {relation.larger} ({larger}). "
                    "Start both afresh with `registry dims --force`."
                )
            if lower > larger.lower:
                source = origin(relation.smaller, smaller.lower_origin)
                ends[relation.larger] = replace(larger, lower=lower, lower_origin=source)
                changed = True
            if upper < smaller.upper:
                source = origin(relation.larger, larger.upper_origin)
                ends[relation.smaller] = replace(smaller, upper=upper, upper_origin=source)
                changed = True
    return {name: ends.get(name, interval) for name, interval in intervals.items()}
