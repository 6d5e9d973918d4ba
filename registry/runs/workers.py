"""Where tasks run. Workers only return results; the caller is the one writer."""

import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from types import TracebackType
from typing import Any, Self, TypeVar

Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerLost(Exception):
    """The process that ran a task died, or was stopped."""


class Workers(ABC):
    """Runs up to `capacity` tasks at once, behind the futures of `concurrent.futures`."""

    capacity: int
    blocks = False
    """Whether `submit` itself runs the task."""

    @abstractmethod
    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """Start a task. Only call it while fewer than `capacity` are unfinished."""

    def result(self, future: Future[Result]) -> Result:
        """What a finished task returned or raised, or `WorkerLost`."""
        return future.result()

    def stop(self, future: Future[Any]) -> None:  # noqa: B027
        """End a task that hangs. Its future is not to be used again."""

    def interrupt(self) -> None:  # noqa: B027
        """Pass Ctrl-C on to the running tasks."""

    def close(self) -> None:  # noqa: B027
        """End everything, leaving no process behind."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


class ThisProcess(Workers):
    """No workers: `submit` returns when the task has ended."""

    capacity = 1
    blocks = True

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(task(*arguments))
        return future


class LocalProcesses(Workers):
    """Processes on this machine. Each is a pool of its own, so that one's death harms no other's task."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._idle: list[Any] = []
        self._busy: dict[Future[Any], Any] = {}

    def submit(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        from loky import BrokenProcessPool, ProcessPoolExecutor

        while True:
            pool = self._idle.pop() if self._idle else None
            pool = pool or ProcessPoolExecutor(
                1, initializer=_settle, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            try:
                future: Future[Result] = pool.submit(task, *arguments)
            except BrokenProcessPool:  # it died while idle
                pool.shutdown(kill_workers=True)
            else:
                self._busy[future] = pool
                return future

    def result(self, future: Future[Result]) -> Result:
        from loky import BrokenProcessPool

        if isinstance(error := future.exception(), BrokenProcessPool):
            self.stop(future)
            raise WorkerLost from error
        self._idle.append(self._busy.pop(future))
        return future.result()

    def stop(self, future: Future[Any]) -> None:
        self._busy.pop(future).shutdown(kill_workers=True)

    def interrupt(self) -> None:
        for pool in self._busy.values():
            for process_id in list(pool._processes):
                with suppress(ProcessLookupError):
                    os.kill(process_id, signal.SIGINT)

    def close(self) -> None:
        for pool in [*self._idle, *self._busy.values()]:
            pool.shutdown(kill_workers=True)
        self._idle, self._busy = [], {}


def open_workers(jobs: int, scheduler: str | None = None, isolated: bool = False) -> Workers:
    """`isolated` asks for another process even with one job, for code that may hang or crash."""
    return LocalProcesses(jobs) if jobs > 1 or isolated else ThisProcess()


def _settle(parent: int) -> None:
    """Leave the terminal's Ctrl-C and standard output to the parent, and never outlive it."""
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    os.dup2(2, 1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
