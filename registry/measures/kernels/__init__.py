"""Compiled twins of the searches in `shattering`. Importing any module here imports numba.

A kernel allocates nothing and keeps its stack in arrays. It returns `PAUSED` after some milliseconds of
work and resumes on the next call, so budgets and Ctrl-C are handled in Python.
"""
