import pytest

from rules.names import ACTIONS
from rules.sheet import Gauge, Sheet


@pytest.fixture
def kat():
    return Sheet(
        "Kat",
        ratings={**dict.fromkeys(ACTIONS, 0), "control": 2, "strike": 1, "survey": 3},
        gilded=("control", "sense"),
        drives={"nerve": Gauge(3, 4), "cunning": Gauge(0, 2), "intuition": Gauge(6, 6)},
    )
