import json
import sys

import click
import numpy as np
import pandas as pd

from registry.cli.output import print_rows


def test_a_wide_table_continues_below_and_cuts_nothing(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "40")
    print_rows([{"name": "日本語", **{f"column_{n}": 1000.5 + n for n in range(9)}}])
    printed = click.unstyle(capsys.readouterr().out)
    assert max(map(len, printed.splitlines())) <= 40
    assert printed.count("日本語") == 3
    assert all(f"{1000.5 + n}" in printed for n in range(9))


def test_json_is_strict_and_keeps_full_precision(capsys):
    frame = pd.DataFrame({"a": [1 / 3, np.nan, np.inf], "b": pd.array([1, None, 3], dtype="Int64")})
    print_rows(frame, "json")
    assert json.loads(capsys.readouterr().out) == [
        {"a": 1 / 3, "b": 1},
        {"a": None, "b": None},
        {"a": "inf", "b": 3},
    ]


def test_a_long_table_says_that_it_is_cut(capsys):
    print_rows(pd.DataFrame({"n": range(1001)}))
    assert "1,000 of 1,001" in capsys.readouterr().err
