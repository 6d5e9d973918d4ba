"""Where tasks run. Workers only return results; the caller is the one writer."""

import os
import pickle
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from registry.errors import RegistryError

Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerLost(Exception):
    """The process that ran a task died."""


class WorkerOverdue(WorkerLost):
    """The process was killed, because its task passed its time limit."""


class Workers(ABC):
    """Runs up to `capacity` tasks at once, behind the futures of `concurrent.futures`."""

    blocks = False
    """Whether `submit` itself runs the task."""

    @property
    def capacity(self) -> int:
        return 1

    @abstractmethod
    def submit(self, task: Callable[[], Result], limit: float | None = None) -> Future[Result]:
        """Start a task, while fewer than `capacity` are unfinished. After `limit` seconds it is killed."""

    def result(self, future: Future[Result]) -> Result:
        """What a task returned or raised, or `WorkerLost`. Ask once for each future."""
        return future.result()

    def interrupt(self) -> None:  # noqa: B027
        """Pass Ctrl-C on to the running tasks."""

    def close(self) -> None:  # noqa: B027
        """End everything, leaving no process behind."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class ThisProcess(Workers):
    """No workers, and so no time limit: `submit` returns when the task has ended."""

    blocks = True

    def submit(self, task: Callable[[], Result], limit: float | None = None) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(task())
        return future


@dataclass
class _Running:
    pool: Any
    timer: threading.Timer | None = None
    overdue: bool = False

    def send(self, number: int) -> None:
        for process_id in list(self.pool._processes or ()):
            with suppress(ProcessLookupError):
                os.kill(process_id, number)

    def expire(self) -> None:
        self.overdue = True
        self.send(getattr(signal, "SIGKILL", signal.SIGTERM))

    def disarm(self) -> None:
        if self.timer:
            self.timer.cancel()


class LocalProcesses(Workers):
    """Processes on this machine. Each is a pool of its own, so that one's death harms no other's task."""

    def __init__(self, processes: int) -> None:
        self._processes = processes
        self._idle: list[Any] = []
        self._running: dict[Future[Any], _Running] = {}

    @property
    def capacity(self) -> int:
        return self._processes

    def submit(self, task: Callable[[], Result], limit: float | None = None) -> Future[Result]:
        from loky import BrokenProcessPool

        packed = pack(task)
        while True:
            pool = self._idle.pop() if self._idle else _new_pool()
            try:
                future: Future[Result] = pool.submit(packed)
                break
            except BrokenProcessPool:  # it died while idle
                pool.shutdown(kill_workers=True)
        running = self._running[future] = _Running(pool)
        if limit is not None:
            running.timer = threading.Timer(limit, running.expire)
            running.timer.daemon = True
            running.timer.start()
            future.add_done_callback(lambda _: running.disarm())
        return future

    def result(self, future: Future[Result]) -> Result:
        from loky import BrokenProcessPool

        error, running = future.exception(), self._running.pop(future)
        if running.overdue or isinstance(error, BrokenProcessPool):
            running.pool.shutdown(kill_workers=True)
            raise WorkerOverdue if running.overdue else WorkerLost
        self._idle.append(running.pool)
        return future.result()

    def interrupt(self) -> None:
        for running in list(self._running.values()):
            running.send(signal.SIGINT)

    def close(self) -> None:
        for pool in [*self._idle, *(running.pool for running in list(self._running.values()))]:
            pool.shutdown(kill_workers=True)
        self._idle.clear()


@dataclass(frozen=True)
class _Packed:
    payload: bytes

    def __call__(self) -> Any:
        try:
            task = pickle.loads(self.payload)
        except Exception as error:
            raise RegistryError(f"A worker cannot load what it was sent: {error}.") from None
        return task()


def pack(task: Callable[[], Result]) -> Callable[[], Result]:
    """The task, ready to travel: classes from a notebook go by value, and are loaded only where it runs."""
    import cloudpickle

    try:
        return task if isinstance(task, _Packed) else _Packed(cloudpickle.dumps(task))
    except (pickle.PicklingError, TypeError) as error:
        raise RegistryError(f"A player cannot be sent to a worker ({error}). Put it in a file.") from error


def _new_pool() -> Any:
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, initializer=_settle, initargs=(os.getpid(),), env=_ONE_THREAD)


def _settle(parent: int) -> None:
    """Leave the terminal's Ctrl-C and standard output to the parent, and never outlive it."""
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.dup2(2, 1)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def open_workers(jobs: int, scheduler: str | None = None, isolated: bool = False) -> Workers:
    """`isolated` asks for another process even with one job, for code that may hang or crash."""
    if scheduler:
        from registry.runs.cluster import DaskCluster

        return DaskCluster(scheduler)
    return LocalProcesses(jobs) if jobs > 1 or isolated else ThisProcess()
