"""The searches behind `vc`, `level_littlestone`, `branching` and `littlestone`.

Each answers "is it at least d?" with the first example in a fixed order. So a witness is a function of
the class, whatever the clock said and whether plain Python or a compiled kernel found it.
"""
