"""Whether a table's first row and first column are names or data.

Names give themselves away by being unlike the rest: text above numbers, or values that no other row has.
"""

import re

import numpy as np
from numpy.typing import NDArray

from registry.readers.numbers import looks_numeric
from registry.readers.table import Flags, Table

_NAME_HEADER = re.compile(r"|name|concept|instance|id|unnamed: 0(\.\d+)?", re.IGNORECASE)
_SAMPLE_CELLS = 200_000


def heads_names(header: str) -> bool:
    """Whether a first column under this header names the rows."""
    return _NAME_HEADER.fullmatch(header.strip()) is not None


def has_corner(table: Table) -> bool:
    """Whether the first cell is a word such as `name`, which makes its row a header."""
    corner = table.texts[table.codes[0, 0]]
    return table.width > 1 and bool(corner) and heads_names(corner)


def guess_header(table: Table, points: bool) -> bool | None:
    """Whether the first row is a header, or None when the table does not tell."""
    table = sample(table)
    first = table.row(0)
    if has_corner(table):
        return True
    if table.height == 1:
        return None if len(set(first)) == len(first) and not all(map(looks_numeric, first)) else False
    if table.width > 1 and not first[0] and all(table.column(0)[1:]):
        return True if _is_index(table.column(0)[1:]) and _distinct(first) else _by_content(table, points)
    if column_of_names(table.take_rows(range(1, table.height)), fewest=1):
        table = table.take_columns(range(1, table.width))
    return _by_content(table, points)


def _by_content(table: Table, points: bool) -> bool | None:
    first, numeric = table.row(0), numeric_cells(table)
    novel = novel_cells(table)
    words = ~numeric[0] & np.array([bool(text) for text in first])
    if not words.any():
        return _numbers_as_header(table, novel, points)
    over_numbers = numeric[1:].mean(axis=0) > 0.5
    unlike = words & (novel[0] | (len(first) > 1 and _distinct(first)))  # joined files repeat their header
    if over_numbers.any() and unlike[over_numbers].all() and len(set(first)) > len(first) / 2:
        return True
    if points:  # words among the numbers of one row: a header if they are most of it, else a fault
        return bool(words[over_numbers].sum() * 2 > over_numbers.sum()) or not over_numbers.any()
    own, others = int(novel[0].sum()), int(novel[1:].sum(axis=1).max())
    if len(set(first)) < 0.75 * len(first) or own * 2 < len(first):
        return False
    if own > others:
        return True if own >= 0.75 * len(first) and table.height > 2 else None
    return None if own == len(first) else False


def _numbers_as_header(table: Table, novel: Flags, points: bool) -> bool | None:
    """Numbers head a table when they count its columns, as pandas writes them, or stand out."""
    first = table.row(0)
    from_zero = counts_from(first, 0) and len(first) > 1
    if points:
        whole = all(table.texts[code].lstrip("-").isdigit() for code in table.used)
        if from_zero and all(not text.lstrip("-").isdigit() for text in table.row(1)):
            return True
        return None if from_zero and (len(first) > 2 or not whole) else False
    if len(first) < 3 or not _distinct(first):
        return False
    stands_out = novel[0].sum() > novel[1:].sum(axis=1).max()
    if from_zero or counts_from(first, 1):
        rest = table.take_rows(range(1, table.height))
        if stands_out and len(rest.used) < len(first):
            return True
        return None if from_zero or stands_out else False
    return None if stands_out and novel[0].mean() > 0.5 else False


def column_of_names(table: Table, fewest: int = 3) -> bool:
    """Whether the first column is words, nearly all different, and unlike the other columns."""
    table = sample(table)
    if table.width < 2 or table.height < fewest:
        return False
    first = table.column(0)
    if len(set(first)) < 0.9 * len(first) or any(map(looks_numeric, first)):
        return False
    rest = table.take_columns(range(1, table.width))
    if np.isin(table.codes[:, 0], rest.used).any():
        return False
    return bool(numeric_cells(rest).all() or (distinct_by_column(rest) < 0.9 * table.height).all())


def counts_from(texts: list[str], start: int) -> bool:
    return all(text == str(number) for number, text in enumerate(texts, start))


def sample(table: Table) -> Table:
    """Enough of the first rows to judge by."""
    return table.take_rows(range(min(table.height, max(20, _SAMPLE_CELLS // table.width))))


def numeric_cells(table: Table) -> Flags:
    numeric = np.zeros(len(table.texts), dtype=bool)
    numeric[table.used] = [looks_numeric(table.texts[code]) for code in table.used]
    return numeric[table.codes]


def novel_cells(table: Table) -> Flags:
    """The cells whose text is in no other row."""
    rows = np.broadcast_to(np.arange(table.height)[:, None], table.codes.shape)
    first, last = np.full(len(table.texts), table.height), np.zeros(len(table.texts), dtype=int)
    np.minimum.at(first, table.codes, rows)
    np.maximum.at(last, table.codes, rows)
    return np.asarray((first == last)[table.codes])


def distinct_by_column(table: Table) -> NDArray[np.intp]:
    ordered = np.sort(table.codes, axis=0)
    return np.asarray((ordered[1:] != ordered[:-1]).sum(axis=0) + 1)


def _distinct(texts: list[str]) -> bool:
    return len(set(texts)) == len(texts)


def _is_index(texts: list[str]) -> bool:
    return _distinct(texts) or not any(map(looks_numeric, texts))
