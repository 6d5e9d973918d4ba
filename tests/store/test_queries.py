import tempfile
from pathlib import Path

import pytest

from registry import RegistryError


@pytest.fixture
def reg(reg):
    reg.add_class("a", [[0], [1]])
    return reg


@pytest.fixture
def target():
    """A file that the server's own user could create."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder, "made.db")


def test_nothing_but_reading_gets_through(reg, target):
    for statement in [
        "DELETE FROM class_names",
        "DROP VIEW class_summary",
        "CREATE TEMP TABLE t AS SELECT 1",
        "SELECT 1; DELETE FROM class_names",
        "SELECT 1; COMMIT; DELETE FROM class_names",
        "WITH gone AS (DELETE FROM class_names RETURNING id) SELECT * FROM gone",
        "UPDATE sqlite_master SET sql = ''",
        "PRAGMA query_only = OFF",
        f"ATTACH '{target}' AS other",
        f"VACUUM INTO '{target}'",
        f"COPY class_names TO '{target}'",
        f"SELECT lo_export(lo_from_bytea(0, 'x'), '{target}')",
        "",
    ]:
        with pytest.raises(RegistryError):
            reg.sql(statement)
    assert not target.exists()
    assert list(reg.classes()["name"]) == ["a"]


def test_text_in_a_query_is_not_a_placeholder(reg):
    found = reg.sql("SELECT 'a:b ?' AS odd, name FROM class_summary WHERE name LIKE 'a%';")
    assert found.to_dict("records") == [{"odd": "a:b ?", "name": "a"}]


def test_whole_numbers_stay_whole_beside_null(reg):
    found = reg.sql("SELECT 9007199254740993 AS n UNION ALL SELECT NULL")
    assert found["n"].dropna().tolist() == [9007199254740993]


def test_an_error_names_its_cause(reg):
    with pytest.raises(RegistryError, match="lerner"):
        reg.sql("SELECT lerner FROM game_results")
