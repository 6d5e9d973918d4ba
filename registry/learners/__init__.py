"""The built-in learners: one small class each, with its guarantee beside it."""

from registry.catalog import Catalog
from registry.games import Learner

LEARNERS: Catalog[type[Learner]] = Catalog("learner", __name__, "registry.learners")
