import sys

import pytest

from registry import RegistryError
from registry.catalog import summary


@pytest.fixture
def things(tmp_path, monkeypatch):
    """A package with a catalog, beside an installed distribution that offers more."""
    files = {
        "things/__init__.py": "from registry.catalog import Catalog\nALL = Catalog('thing', 'things', 'g')",
        "things/one.py": "from things import ALL\n@ALL.add\ndef first_one():\n    'Short\\n text.\\n\\nX'",
        "more-1.dist-info/METADATA": "Name: more\nVersion: 1",
        "more-1.dist-info/entry_points.txt": "[g]\nroot=math:sqrt\nbroken=nowhere:x\nfirst-one=math:exp",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    yield __import__("things").ALL
    for name in ("things", "things.one"):
        sys.modules.pop(name, None)


def test_modules_and_entry_points_are_found_and_bad_ones_only_warn(things, caplog):
    assert list(things) == ["first-one", "root"]
    assert things.find("root")(4) == 2
    assert summary(things.find("first-one")) == "Short text."
    assert "'broken'" in caplog.text
    assert "reserved" in caplog.text


def test_an_unknown_name_gets_the_nearest(things):
    with pytest.raises(RegistryError, match="Did you mean 'root'"):
        things.find("rot")


def test_a_name_is_taken_once(things):
    with pytest.raises(ValueError, match="first-one"):
        things.add(things["first-one"])
