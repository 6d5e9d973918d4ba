"""Sets of rows as Python integers: bit i stands for row i."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


def bitset(flags: NDArray[Any]) -> int:
    """The set of the positions that are true.

    >>> bin(bitset(np.array([True, False, True, True])))
    '0b1101'
    """
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def bitset_of(rows: NDArray[np.integer[Any]], size: int) -> int:
    """The set of these rows of a table of `size` rows."""
    flags = np.zeros(size, bool)
    flags[rows] = True
    return bitset(flags)


def members(bits: int) -> Iterator[int]:
    """The members of a set, ascending.

    >>> list(members(0b1101))
    [0, 2, 3]
    """
    digits = bin(bits)[:1:-1]
    position = digits.find("1")
    while position >= 0:
        yield position
        position = digits.find("1", position + 1)
