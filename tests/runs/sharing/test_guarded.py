import os
import time

from registry.runs.sharing import guarded as module
from registry.runs.sharing.guarded import guarded
from registry.runs.workers import LocalProcesses, ThisProcess


def test_items_that_outlast_a_slice_are_all_done_once(monkeypatch):
    monkeypatch.setattr(module, "_SLICE_SECONDS", 0.001)

    def slow_square(number):
        time.sleep(0.002)
        return number * number

    found = guarded(slow_square, [[1, 2, 3], [], [4]], ThisProcess(), None)
    assert sorted(found) == [(1, 1), (2, 4), (3, 9), (4, 16)]


def test_an_item_that_kills_its_worker_is_lost_alone_until_patience_ends(monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", 1)
    with LocalProcesses(1) as workers:
        found = list(guarded(lambda number: number or os._exit(1), [[1, 0, 2], [3]], workers, None))
    assert found == [(1, 1), (0, None), (2, None), (3, None)]
