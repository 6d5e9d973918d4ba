"""The clock of budgets. It stands still while a kernel compiles, so a first search gets as far as any."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

_stood_still = 0.0


def now() -> float:
    return time.monotonic() - _stood_still


@contextmanager
def stopped() -> Iterator[None]:
    global _stood_still
    started = time.monotonic()
    try:
        yield
    finally:
        _stood_still += time.monotonic() - started
