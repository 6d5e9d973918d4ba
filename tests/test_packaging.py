import tomllib
from pathlib import Path

import registry

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    """The list is written out, because two of the folders are installed under another name."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {
        path.parent.relative_to(ROOT).as_posix()
        for top in ("registry", "migrations", "datasets")
        for path in (ROOT / top).rglob("*.py")
    }
    names = {"registry." + folder.replace("/", ".") for folder in folders}
    assert set(listed) == {name.replace("registry.registry", "registry") for name in names}


def test_every_public_name_imports_and_hides_no_submodule():
    modules = {path.stem for path in (ROOT / "registry").iterdir()}
    assert all(hasattr(registry, name) for name in registry.__all__)
    assert not modules & set(registry.__all__)
