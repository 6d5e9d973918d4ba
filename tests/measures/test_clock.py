import time

import pytest

from registry.measures import Search, clock
from registry.measures.kernels.compiler import load
from registry.measures.search import OutOfTime


def test_compiling_spends_no_budget_and_searching_does(monkeypatch):
    seconds = [1000.0]
    monkeypatch.setattr(time, "monotonic", lambda: seconds[0])
    monkeypatch.setattr(clock, "_stood_still", 0.0)

    def work(duration):
        seconds[0] += duration

    search = Search(0, 1, clock.now() + 10)
    load(work, 60)
    work(9)
    search.tick()
    work(2)
    with pytest.raises(OutOfTime):
        search.tick()
