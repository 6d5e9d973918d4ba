"""Playing many matches on workers, so that one that hangs or kills its worker costs only itself."""

import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, redirect_stdout
from functools import partial
from types import FrameType

from threadpoolctl import threadpool_limits

from registry.games import Match, Outcome, play
from registry.runs.workers import WorkerLost, WorkerOverdue, Workers
from registry.user_code import location

_SLICE_SECONDS = 0.5
_GRACE_SECONDS = 10.0  # for a worker to start, before a task that ignores its alarm is killed
_SMALLEST_BATCH, _LARGEST_BATCH = 4, 2000

Played = list[tuple[int, Outcome]]


class _Overdue(BaseException):
    """Not an `Exception`, so that a learner's own `except Exception` lets it through."""


def play_all(
    matches: Sequence[Match], workers: Workers, budget: float, timeout: float | None
) -> Iterator[Played]:
    """Outcomes with the positions of their matches, as they come. An empty list comes while none does."""
    waiting = deque(range(len(matches)))
    suspects: deque[int] = deque()  # they were in a batch that was lost, so each now goes alone
    running: dict[Future[list[Outcome]], list[int]] = {}
    limit = None if timeout is None else timeout + _SLICE_SECONDS + _GRACE_SECONDS
    size = _SMALLEST_BATCH
    while waiting or suspects or running:
        capacity = workers.capacity
        while (waiting or suspects) and len(running) < capacity:
            share = min(size, -(-len(waiting) // capacity))
            batch = [suspects.popleft()] if suspects else [waiting.popleft() for _ in range(share)]
            task = partial(play_some, [matches[position] for position in batch], budget, timeout)
            running[workers.submit(task, limit)] = batch
        played: Played = []
        for future in wait(running, _SLICE_SECONDS, FIRST_COMPLETED).done:
            batch = running.pop(future)
            try:
                outcomes = workers.result(future)
            except WorkerLost as loss:
                if len(batch) > 1:
                    suspects += batch
                elif isinstance(loss, WorkerOverdue) and timeout:
                    played.append((batch[0], _timed_out(timeout)))
                else:
                    played.append((batch[0], Outcome("failed", "the process that played it died")))
            else:
                played += zip(batch, outcomes, strict=False)
                waiting.extendleft(reversed(batch[len(outcomes) :]))
                size = min(_LARGEST_BATCH, max(_SMALLEST_BATCH, 2 * len(outcomes)))
        yield played


def play_some(matches: list[Match], budget: float, timeout: float | None) -> list[Outcome]:
    """Play the first matches, and return after about half a second so that they are stored soon."""
    outcomes = []
    deadline = time.monotonic() + _SLICE_SECONDS
    # What a player prints is not data. One BLAS thread gives the same last digits here and on a worker.
    with redirect_stdout(sys.stderr), threadpool_limits(1):
        for match in matches:
            outcomes.append(play(match, budget) if timeout is None else _play_within(match, budget, timeout))
            if time.monotonic() > deadline:
                break
    return outcomes


def _play_within(match: Match, budget: float, timeout: float) -> Outcome:
    try:
        with _alarm(timeout):
            return play(match, budget)
    except _Overdue as overdue:
        return _timed_out(timeout, location(overdue))


def _timed_out(timeout: float, where: str = "") -> Outcome:
    return Outcome("timeout", f"still playing after {timeout:g} s{where}", timeout)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Raise where the game then is, which tells the user the line. Without signals, the caller kills."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(number: int, frame: FrameType | None) -> None:
        raise _Overdue

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
