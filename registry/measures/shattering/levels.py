"""Level-shattered tuples."""

from collections.abc import Callable

from registry.measures.shattering.columns import Columns


def shattered_tuple(columns: Columns, length: int, tick: Callable[[], None]) -> list[int] | None:
    def alive(concepts: int, prefix: list[int], i: int) -> bool:
        if i == len(prefix):
            return True
        cells = columns.cells(concepts, prefix[i], 1 << length - i - 1)
        good = (cell for cell in cells if alive(cell, prefix, i + 1))
        return bool(next(good, 0) and next(good, 0))

    def extend(prefix: list[int]) -> list[int] | None:
        tick()
        if not alive(columns.everything, prefix, 0):
            return None
        if len(prefix) == length:
            return prefix
        stop = prefix[-1] if prefix and columns.is_binary else len(columns)
        return next(filter(None, (extend([*prefix, x]) for x in range(stop) if x not in prefix)), None)

    return extend([])
