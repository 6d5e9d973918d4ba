"""The version of a user's player: a hash that changes whenever its code does."""

import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from registry.errors import RegistryError
from registry.hashing import digest
from registry.user_code import SourceFile

_LENGTH = 12
_SCALARS = (bool, int, float, complex, str, bytes, type(None), range, np.generic)
_first_seen: WeakKeyDictionary[type, dict[str, Any]] = WeakKeyDictionary()


def source_version(text: str) -> str:
    return digest(text)[:_LENGTH]


def class_version(kind: type) -> str:
    """The hash of the file that defines the class, as a spec would give.

    Where no file tells the whole story (a notebook, a script, a class made by a function, a file edited
    since it was imported), the hash of its code in memory and of the values that this code names.
    """
    text = _defining_text(kind)
    return source_version(text) if text else digest(_Fingerprint(kind).of(kind, ""))[:_LENGTH]


def _defining_text(kind: type) -> str | None:
    module = sys.modules.get(kind.__module__)
    path = getattr(module, "__file__", None)
    if not path or Path(path).suffix != ".py" or kind.__module__ == "__main__":
        return None
    if getattr(module, kind.__qualname__, None) is not kind or "<locals>" in kind.__qualname__:
        return None
    try:
        text = SourceFile.read(path).text
        on_disk = set(_nested(compile(text, path, "exec", dont_inherit=True)))
    except (RegistryError, SyntaxError):
        return None
    functions = [f for f in (*vars(kind).values(), *vars(module).values()) if isinstance(f, FunctionType)]
    own = [f for f in functions if f.__code__.co_filename == path]
    return text if all(f.__code__ in on_disk and not _captures(f) for f in own) else None


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _captures(function: FunctionType) -> bool:
    return bool(set(function.__code__.co_freevars) - {"__class__"})


class _Fingerprint:
    """Describes a class by its bytecode and, in turn, by what that refers to outside libraries."""

    def __init__(self, kind: type) -> None:
        self.seen: set[int] = set()
        self.containers = _first_seen.setdefault(kind, {})

    def of(self, value: Any, place: str) -> Any:
        if isinstance(value, _SCALARS):
            return repr(value)
        if isinstance(value, tuple):
            return [self.of(item, f"{place}.{position}") for position, item in enumerate(value)]
        if isinstance(value, CodeType):
            return [value.co_code.hex(), value.co_names, self.of(value.co_consts, place)]
        if isinstance(value, staticmethod | classmethod) or hasattr(value, "cache_info"):
            return self.of(value.__wrapped__, place)
        if isinstance(value, property):
            return self.of(value.fget, place)
        if id(value) in self.seen:
            return "again"
        self.seen.add(id(value))
        if isinstance(value, np.ndarray):
            return digest([value.shape, str(value.dtype)], [value.tobytes()])
        if isinstance(value, list | dict | set | frozenset):
            # Read once for each class: a memo table that fills up during play is no new version.
            if place not in self.containers:
                self.containers[place] = self._container(value, place)
            return self.containers[place]
        if isinstance(value, type | FunctionType):
            return self._definition(value, place)
        return type(value).__name__

    def _container(self, value: Any, place: str) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        return self.of(tuple(value.items() if isinstance(value, dict) else value), place)

    def _definition(self, value: type | FunctionType, place: str) -> Any:
        if _from_library(value):
            return [value.__module__, value.__qualname__, str(getattr(value, "version", ""))]
        if isinstance(value, type):
            named = {key: item for key, item in vars(value).items() if not key.startswith("_abc_")}
            named = {key: item for key, item in named.items() if not key.startswith("__") or callable(item)}
            named["bases"] = value.__bases__
        else:
            names = {name for code in _nested(value.__code__) for name in code.co_names}
            named = {name: value.__globals__[name] for name in names & value.__globals__.keys()}
            cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
            named |= {name: cell.cell_contents for name, cell in cells}
            named |= {"<code>": value.__code__, "<defaults>": (value.__defaults__, value.__kwdefaults__)}
        return [[key, self.of(named[key], f"{place}.{key}")] for key in sorted(named)]


def _from_library(value: type | FunctionType) -> bool:
    package = (value.__module__ or "").partition(".")[0]
    path = getattr(sys.modules.get(package), "__file__", None) or ""
    installed = package != "__main__" and path.startswith(sys.prefix)
    return package == "registry" or package in sys.stdlib_module_names or installed
