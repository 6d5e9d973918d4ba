"""The one way in which a named thing (a learner, a family, a dimension, a file format) is registered."""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, TypeVar

from registry.errors import RegistryError, unknown
from registry.notes import warn

Item = TypeVar("Item")
Added = TypeVar("Added")


class Catalog(Mapping[str, Item]):
    """Things by name: those that the modules of one package `add`, then those of installed packages.

    Every module of the package is imported on first use, so a new thing is one new file. Such modules
    import scipy, pandas and numba inside functions, which keeps `registry list` quick.
    """

    def __init__(self, kind: str, package: str, entry_point_group: str | None = None) -> None:
        self.kind = kind
        self._package = package
        self._entry_point_group = entry_point_group
        self._added: dict[str, Any] = {}

    def add(self, item: Added) -> Added:
        """Register a built-in under its `name`; a function without one goes by its own, with hyphens."""
        name = getattr(item, "name", None) or item.__name__.replace("_", "-")  # type: ignore[attr-defined]
        if name in self._added:
            raise ValueError(f"two {self.kind} entries are named {name!r}")
        self._added[name] = item
        return item

    def find(self, name: str) -> Item:
        """The thing of this name, or an error that names the nearest."""
        if name in self.built_in:
            return self.built_in[name]
        if name not in self._installed:
            raise unknown(self.kind, name, self)
        return self._installed[name]

    @cached_property
    def built_in(self) -> dict[str, Item]:
        package = import_module(self._package)
        for module in pkgutil.walk_packages(package.__path__, f"{self._package}."):
            import_module(module.name)
        return dict(sorted(self._added.items()))

    @cached_property
    def _installed(self) -> dict[str, Item]:
        found = {}
        for point in entry_points(group=self._entry_point_group) if self._entry_point_group else ():
            try:
                if point.name in self.built_in:
                    raise RegistryError("that name is reserved for a built-in one")
                found[point.name] = point.load()
            except Exception as error:  # another package's fault must not take ours down
                warn(f"Ignoring the {self.kind} {point.name!r} of {point.value}: {error}")
        return dict(sorted(found.items()))

    def __getitem__(self, name: str) -> Item:
        return self.built_in[name] if name in self.built_in else self._installed[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self.built_in, *self._installed])

    def __len__(self) -> int:
        return len(self.built_in) + len(self._installed)


def summary(item: object) -> str:
    """The first paragraph of a thing's docstring, on one line."""
    return " ".join((item.__doc__ or "").strip().split("\n\n")[0].split())
