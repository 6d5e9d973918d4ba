"""Concept classes, their exact dimensions, and online learners measured beside the proved bounds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from registry.version import __version__ as __version__

if TYPE_CHECKING:
    from registry.api import Registry
    from registry.classes import ConceptClass, LinearClass
    from registry.errors import RegistryError, TooLarge
    from registry.games import Adversary, Arena, Bound, Learner
    from registry.measures import Interval, dimensions

# Imported on first use, so that `registry --help` pays for neither pandas nor SQLAlchemy.
_HOMES = {
    "Adversary": "games",
    "Arena": "games",
    "Bound": "games",
    "ConceptClass": "classes",
    "Interval": "measures",
    "Learner": "games",
    "LinearClass": "classes",
    "Registry": "api",
    "RegistryError": "errors",
    "TooLarge": "errors",
    "dimensions": "measures",
}

__all__ = [
    "Adversary",
    "Arena",
    "Bound",
    "ConceptClass",
    "Interval",
    "Learner",
    "LinearClass",
    "Registry",
    "RegistryError",
    "TooLarge",
    "dimensions",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'registry' has no attribute {name!r}")
    return getattr(import_module(f"registry.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
