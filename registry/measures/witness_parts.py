"""Reading the parts of a witness that may come from a stranger. Only checkers use this."""

from typing import Any

from registry.classes import ConceptClass
from registry.measures.dimension import BadWitness
from registry.measures.interval import Witness


def fields(witness: Witness, *names: str) -> list[Any]:
    """The values of an object that has exactly these keys."""
    if not isinstance(witness, dict) or set(witness) != set(names):
        raise BadWitness(f"The witness must be an object with the keys {', '.join(names)}.")
    return [witness[name] for name in names]


def code(value: object, limit: int, kind: str) -> int:
    if type(value) is not int or not 0 <= value < limit:
        raise BadWitness(f"The witness names {kind} that the class does not have.")
    return value


def distinct_instances(concepts: ConceptClass, values: object) -> list[int]:
    width = len(concepts.instances)
    if not isinstance(values, list) or len(values) > width:
        raise BadWitness(f"The witness must list at most {width} instances.")
    instances = [code(value, width, "an instance") for value in values]
    if len(set(instances)) < len(instances):
        raise BadWitness("The witness repeats an instance.")
    return instances


def pattern(concepts: ConceptClass, values: object, length: int) -> list[int]:
    if not isinstance(values, list) or len(values) != length:
        raise BadWitness("A pattern of the witness must have one label for each of its instances.")
    return [code(value, len(concepts.labels), "a label") for value in values]


def opposite_patterns(concepts: ConceptClass, witness: Witness) -> tuple[list[int], list[int], list[int]]:
    """The instances, f and g of a witness whose two patterns differ everywhere."""
    listed, first, second = fields(witness, "instances", "f", "g")
    instances = distinct_instances(concepts, listed)
    f, g = pattern(concepts, first, len(instances)), pattern(concepts, second, len(instances))
    if any(map(int.__eq__, f, g)):
        raise BadWitness("The patterns f and g must differ at every instance.")
    return instances, f, g
