import pytest

from gilded_tower.settings import Settings
from gilded_tower.tower import Tower
from tests.browser import browser, phones  # noqa: F401


@pytest.fixture
def tower(home, pins):
    """The whole program on the demo camera."""
    home.mkdir()
    with Tower(home, Settings(camera="demo", host="127.0.0.1", port=0), pins=pins) as running:
        yield running
