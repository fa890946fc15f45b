import pytest

from tests.table.evening import Evening


@pytest.fixture
def evening():
    evening = Evening()
    yield evening
    evening.table.close()


@pytest.fixture
def stored(tmp_path):
    """An evening whose log is on disk."""
    evening = Evening(tmp_path / "data")
    yield evening
    evening.table.close()


@pytest.fixture
def kat(evening):
    return evening.join("Kat")


@pytest.fixture
def bo(evening):
    return evening.join("Bo")


@pytest.fixture
def cy(evening):
    return evening.join("Cy")
