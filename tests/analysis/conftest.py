import pytest

from tests import pictured


@pytest.fixture(scope="session")
def everything(tmp_path_factory):
    """A registry with something for each part of the report. Tests only read it."""
    return pictured.everything(tmp_path_factory.mktemp("pictured"))
