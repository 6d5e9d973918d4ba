"""Boolean functions of n bits. An instance is named by its bits, as in `x011`."""

import numpy as np
from numpy.typing import ArrayLike

from registry.classes import ConceptClass
from registry.classes.families import FAMILIES, at_least
from registry.classes.limits import check_cells, power_of_rows


@FAMILIES.add
def conjunctions(n: int) -> ConceptClass:
    """Monotone conjunctions of n bits, on all 2^n points."""
    return _bit_by_bit(n, np.logical_and, [[1, 1], [0, 1]])


@FAMILIES.add
def parities(n: int) -> ConceptClass:
    """Parities of n bits, on all 2^n points."""
    return _bit_by_bit(n, np.logical_xor, [[0, 0], [0, 1]])


def _bit_by_bit(n: int, combine: np.ufunc, one_bit: ArrayLike) -> ConceptClass:
    """The Kronecker power of the class on one bit, with `combine` for the product."""
    at_least(1, n=n)
    points = power_of_rows(2, n)
    check_cells(points, points)
    table = factor = np.array(one_bit, dtype=bool)
    for _ in range(n - 1):
        table = combine(factor[:, None, :, None], table[None, :, None, :]).reshape(2 * len(table), -1)
    return ConceptClass.from_codes(table, (0, 1), [f"x{point:0{n}b}" for point in range(points)])
