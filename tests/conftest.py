import os
from pathlib import Path

import pytest
from gpiozero.pins.mock import MockFactory

REAL_DICE = Path(__file__).parents[2] / "shared" / "dice"


def pytest_configure(config):
    config.addinivalue_line("markers", "real_dice: needs the labelled photos and videos beside the checkout")


def pytest_collection_modifyitems(config, items):
    if not REAL_DICE.is_dir():
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("real_dice")])
        items[:] = [item for item in items if not item.get_closest_marker("real_dice")]


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("FORBID_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def real_dice():
    return REAL_DICE


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's own data folder."""
    monkeypatch.setenv("GILDED_TOWER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def pins():
    with MockFactory() as factory:
        yield factory
