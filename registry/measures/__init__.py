"""Dimensions of finite classes: intervals, the searches that narrow them, and witnesses."""

from registry.measures.dimension import DIMENSIONS, BadWitness, Dimension, Relation
from registry.measures.driver import DEFAULT_BUDGET, dimensions, measure
from registry.measures.interval import Interval, Value, Witness
from registry.measures.search import OutOfTime, Search

__all__ = [
    "DEFAULT_BUDGET",
    "DIMENSIONS",
    "BadWitness",
    "Dimension",
    "Interval",
    "OutOfTime",
    "Relation",
    "Search",
    "Value",
    "Witness",
    "dimensions",
    "measure",
]
