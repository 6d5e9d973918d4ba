"""The command line: parsing and printing only. Each module adds its commands to `main` when imported."""

import pkgutil
from importlib import import_module

from registry.cli.group import main

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

__all__ = ["main"]
