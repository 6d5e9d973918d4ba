"""The built-in adversaries: one small class each, with what it forces beside it."""

from registry.catalog import Catalog
from registry.games import Adversary

ADVERSARIES: Catalog[type[Adversary]] = Catalog("adversary", __name__, "registry.adversaries")
