"""Two proved intervals of one dimension, made into one."""

from dataclasses import replace

from registry.errors import RegistryError
from registry.measures.dimension import DIMENSIONS
from registry.measures.interval import Interval


class Contradiction(RegistryError):
    """Two results that cannot both be right."""


def intersect(name: str, old: Interval, new: Interval) -> Interval:
    """What both prove. The old witness stays unless the new one proves more, since keys depend on it."""
    if new.lower > old.upper or new.upper < old.lower:
        raise Contradiction(f"{name} is stored as {old}, which contradicts {new}.")
    both = replace(old, seconds=max(old.seconds, new.seconds), budget=max(old.budget, new.budget))
    gains = {"lower": new.lower - old.lower, "upper": old.upper - new.upper}
    for end, gain in gains.items():
        origin = f"{end}_origin"
        if gain > 0 or (gain == 0 and getattr(old, origin) not in ("witness", "search", "size")):
            both = replace(both, **{end: getattr(new, end), origin: getattr(new, origin)})
    end = DIMENSIONS[name].witnessed_end or ""
    if end and new.witness is not None:
        origin = f"{end}_origin"
        if old.witness is None or gains[end] > 0 or (gains[end] == 0 and getattr(old, origin) != "witness"):
            both = replace(both, witness=new.witness)
            if gains[end] >= 0:
                both = replace(both, **{origin: getattr(new, origin)})
    return both
