"""Working through a stranger's records, so that one that hangs or kills its worker costs only itself."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import redirect_stdout
from functools import partial
from typing import TypeVar

from registry.runs.workers import WorkerLost, Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE = 5
"""After this many lost items the rest are not tried, or a file could make us wait once for each row."""
_SLICE_SECONDS = 1.0
_START_SECONDS = 5.0


def guarded(
    task: Callable[[Item], Result], batches: Iterable[list[Item]], workers: Workers, timeout: float | None
) -> Iterator[tuple[Item, Result | None]]:
    """Each item with its result, or with None if it took too long. Batches are drawn only as needed."""
    limit = None if timeout is None else timeout + _SLICE_SECONDS + _START_SECONDS
    fresh, waiting, lost = filter(None, batches), deque[list[Item]](), 0
    running: dict[Future[list[Result]], list[Item]] = {}
    while True:
        while len(running) < workers.capacity and (
            batch := waiting.popleft() if waiting else next(fresh, [])
        ):
            if lost >= PATIENCE:
                yield from ((item, None) for item in batch)
            else:
                running[workers.submit(partial(_some, task, batch), limit)] = batch
        if not running:
            return
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            batch = running.pop(future)
            try:
                results = workers.result(future)
            except WorkerLost:
                if len(batch) > 1:
                    waiting += [[item] for item in batch]
                else:
                    lost += 1
                    yield batch[0], None
            else:
                yield from zip(batch, results, strict=False)
                rest, share = batch[len(results) :], -(-len(batch) // workers.capacity)
                waiting += [rest[start : start + share] for start in range(0, len(rest), share)]


def _some(task: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    """The results of the first items: as many as start within one slice of time."""
    results, deadline = [], time.monotonic() + _SLICE_SECONDS
    with redirect_stdout(sys.stderr):  # what a player prints is not data
        for item in batch:
            results.append(task(item))
            if time.monotonic() > deadline:
                break
    return results
