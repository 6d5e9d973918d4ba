"""The benchmarks' baseline, without the recursion limit that it sets: that would let other tests crash."""

import sys
from importlib import import_module

_limit = sys.getrecursionlimit()
Baseline = import_module("benchmarks.baseline").Search
sys.setrecursionlimit(_limit)
