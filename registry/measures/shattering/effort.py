"""When a search moves from plain Python to a compiled kernel."""

import sys
from collections.abc import Callable

from registry.measures.shattering.columns import Columns

COLD_STEPS = 400_000
"""The steps, of about a microsecond, after which it pays to spend a second on loading numba."""
WARM_STEPS = 200
"""The same once the kernel is loaded, when only its arrays have to be set up."""


class Outgrown(Exception):
    """The plain search has used its steps. The kernel gives the same answer, so it can start afresh."""


class Effort:
    """Counts the work of the plain searches on one class, and keeps their budget."""

    def __init__(self, columns: Columns, kernel: str, tick: Callable[[], None]) -> None:
        loaded = f"registry.measures.kernels.{kernel}" in sys.modules
        self.tick = tick
        self._left = WARM_STEPS if loaded else COLD_STEPS
        self._columns = columns

    def split(self, column: int, sets: int = 1) -> None:
        """Pay in advance for splitting some sets by a column."""
        self._left -= sets * self._columns.costs[column]
        if self._left < 0:
            raise Outgrown
        self.tick()
