"""A small snapshot with a row in every table that a snapshot fills, and ways to forge one."""

import json
import sqlite3
import tempfile
import zlib
from contextlib import closing
from functools import cache
from pathlib import Path

from registry import Registry

QUICK = {"timeout": None}
"""Checks run in the test's own process, which saves starting a worker."""
STAIRS = [[int(column >= row) for column in range(5)] for row in range(6)]
# Its dimensions are all below what the size of its table allows, so only a search proves their upper ends.
SINGLETONS = [[int(column == row) for column in range(8)] for row in range(8)]
GAME = "class_hash, sequence_name, horizon, setting, protocol, learner, learner_version, adversary, seed"
NUMBERS = "status, mistakes, learner_loss, best_loss, regret, sequence_branching, minimax"


@cache
def _sample():
    with tempfile.TemporaryDirectory() as folder:
        reg = Registry(Path(folder) / "source.db")
        reg.add_class("stairs", {f"step{row}": cells for row, cells in enumerate(STAIRS)})
        reg.add_class("singletons", SINGLETONS)
        reg.add_class("line", [[1.0, 0.5], [-2.0, 1.0], [0.5, 3.0]], loss="square")
        reg.add_sequence("stairs", "mine", ["2", "0", "4"], ["1", "0", "1"])
        adversaries = ["optimal", "level-tree", "noisy", "recorded"]
        reg.run("s*", learners=["halving", "hedge"], adversaries=adversaries, seeds=2)
        reg.run("line", learners="vaw", adversaries="coin")
        reg.export_snapshot(Path(folder) / "snapshot.db")
        return (Path(folder) / "snapshot.db").read_bytes()


def sample_snapshot(path):
    path.write_bytes(_sample())
    return path


def query(path, statement, *parameters):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def forge(path, *statements):
    """Edit a snapshot as a forger would, who removes the checksums too."""
    for statement in ("DELETE FROM registry_info WHERE name LIKE '%checksum%'", *statements):
        query(path, statement)
    return path


def edit_transcript(path, game_id, change):
    [(blob,)] = query(path, "SELECT transcript FROM games WHERE id = ?", game_id)
    columns = json.loads(zlib.decompress(blob))
    change(*columns)
    edited = zlib.compress(json.dumps(columns).encode())
    query(forge(path), "UPDATE games SET transcript = ? WHERE id = ?", edited, game_id)


def game_id(path, **columns):
    condition = " AND ".join(f"{name} = ?" for name in columns)
    return query(path, f"SELECT min(game_id) FROM game_results WHERE {condition}", *columns.values())[0][0]


def stored_games(reg):
    """Without what is local to a registry: ids, class names and timings."""
    return sorted(map(str, reg.sql(f"SELECT {GAME}, {NUMBERS} FROM all_game_results").to_dict("records")))


def contents(reg):
    from registry.store.schema import metadata

    return {t: sorted(map(str, reg.sql(f"SELECT * FROM {t}").to_dict("records"))) for t in metadata.tables}


def interval(reg, name, dimension):
    found = reg.intervals(name)[dimension]
    return found.lower, found.upper
