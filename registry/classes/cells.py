"""Python tables as codes into a list of texts. The empty text stands for a missing value."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import count as counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from registry.classes.arrays import Codes, code_type
from registry.classes.limits import check_cells
from registry.errors import RegistryError
from registry.notes import count

_PLAIN = {str, int, bool}


def encode(rows: Any) -> tuple[Codes, list[str]]:
    """Codes and texts of a DataFrame, an array or rows of values. A text may occur twice.

    >>> codes, texts = encode([["a", None], [1, "a"]])
    >>> codes.tolist(), texts
    ([[0, 1], [2, 0]], ['a', '', '1'])
    """
    if len(shape := getattr(rows, "shape", ())) == 2:
        check_cells(*shape)
        if is_frame(rows):
            rows = rows.to_numpy(dtype=None if rows.dtypes.nunique() == 1 else object)
        elif hasattr(rows, "toarray"):  # a sparse matrix
            rows = rows.toarray()
    if isinstance(rows, np.ma.MaskedArray):
        rows = rows.tolist()
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.size and rows.dtype.kind in "biuf":
        return _encode_numbers(np.asarray(rows))
    return _encode_rows(rows)


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame, found out without importing pandas."""
    return hasattr(value, "columns") and hasattr(value, "iloc")


def cell_text(cell: Any) -> str:
    """A value as text; empty for None, NaN and pandas' missing values."""
    if isinstance(cell, list | dict | set | np.ndarray):
        raise RegistryError("A cell holds several values. A table has rows of single labels.")
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    same = cell == cell
    return str(cell) if cell is not None and (same is True or same is np.True_) else ""


def _encode_numbers(numbers: NDArray[Any]) -> tuple[Codes, list[str]]:
    if numbers.dtype == bool:
        return numbers.astype(np.int8), ["false", "true"]
    if numbers.dtype.kind != "f" and numbers.min() >= 0 and (top := int(numbers.max())) < 2**15:
        return numbers.astype(code_type(top + 1)), list(map(str, range(top + 1)))
    values = np.unique(numbers)
    codes = np.searchsorted(values, numbers).astype(code_type(len(values)))
    return codes, [str(value) if value == value else "" for value in values.tolist()]


def _encode_rows(rows: Iterable[Any]) -> tuple[Codes, list[str]]:
    if isinstance(rows, str | bytes) or not np.iterable(rows):
        raise RegistryError(f"A table is a list of rows, not {type(rows).__name__}.")
    code_of: dict[str, int] = defaultdict(counter().__next__)
    flat, height, width = array("i"), 0, 0
    for height, row in enumerate(rows, start=1):
        if isinstance(row, Mapping | Set) or not np.iterable(row):
            raise RegistryError(f"Row {height} must be a list of cells, not {type(row).__name__}.")
        cells = list(row)
        if height > 1 and len(cells) != width:
            raise RegistryError(f"Row {height} has {count(len(cells), 'cell')}, but row 1 has {width}.")
        width = len(cells)
        check_cells(len(rows) if isinstance(rows, list | tuple) else height, width)
        to_text = str if set(map(type, cells)) <= _PLAIN else cell_text
        flat.extend(map(code_of.__getitem__, map(to_text, cells)))
    return np.array(flat, dtype=code_type(len(code_of))).reshape(height, width), list(code_of)
