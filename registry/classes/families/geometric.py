"""Binary classes on a line and on a grid."""

import numpy as np
from numpy.typing import NDArray

from registry.classes import ConceptClass
from registry.classes.families import FAMILIES, at_least
from registry.classes.limits import check_cells


@FAMILIES.add
def thresholds(n: int) -> ConceptClass:
    """1 from some position on, over n points of a line."""
    at_least(1, n=n)
    check_cells(n + 1, n)
    return ConceptClass.from_codes(np.arange(n) >= np.arange(n + 1)[:, None], (0, 1))


@FAMILIES.add
def intervals(n: int) -> ConceptClass:
    """Runs of 1s over n points of a line, and the empty run."""
    at_least(1, n=n)
    check_cells(n * (n + 1) // 2 + 1, n)
    return _with_empty(_runs(n))


@FAMILIES.add
def rectangles(n: int) -> ConceptClass:
    """Axis-parallel rectangles of an n x n grid, and the empty one."""
    at_least(1, n=n)
    check_cells((n * (n + 1) // 2) ** 2 + 1, n * n)
    runs = _runs(n)
    inside = runs[:, None, :, None] & runs[None, :, None, :]
    return _with_empty(inside.reshape(-1, n * n), [f"r{row}c{column}" for row, column in np.ndindex(n, n)])


def _runs(n: int) -> NDArray[np.bool_]:
    first, last = np.triu_indices(n)
    return (first[:, None] <= np.arange(n)) & (np.arange(n) <= last[:, None])


def _with_empty(rows: NDArray[np.bool_], instances: list[str] | None = None) -> ConceptClass:
    return ConceptClass.from_codes(np.vstack([np.zeros_like(rows[0]), rows]), (0, 1), instances)
