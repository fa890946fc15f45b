import pytest

from tests.browser import browser, phones  # noqa: F401
from tests.web.rig import Rig


@pytest.fixture
def rig(home):
    with Rig(home) as rig:
        yield rig
