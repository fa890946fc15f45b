from itertools import pairwise

import pytest

from device.cameras import demo
from device.cameras.demo import DemoCamera
from vision.reader import Reader
from vision.sightings import Landed
from vision.tracker import Tracker


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    monkeypatch.setattr(demo, "paced", iter)
    monkeypatch.setattr(demo, "IDLE_SECONDS", 0)


def landings(camera, count):
    tracker, found = Tracker(Reader().read), []
    with camera.open() as frames:
        for _, frame in zip(range(400), frames, strict=False):
            found += [each for each in tracker.see(frame) if isinstance(each, Landed)]
    assert len(found) == count
    return found


def test_the_real_reader_finds_the_dice_that_were_asked_for():
    camera = DemoCamera()
    camera.throw("3 6 g5")
    camera.throw("2")
    camera.throw("4", clear=False)
    first, second, third = landings(camera, 3)
    assert sorted((die.value, die.kind) for die in first.new.values()) == [
        (3, "standard"),
        (5, "gilded"),
        (6, "standard"),
    ]
    assert ([die.value for die in second.new.values()], second.old) == ([2], {})
    assert ([die.value for die in third.new.values()], list(third.old)) == ([4], list(second.new))


def test_a_random_throw_is_a_legal_pool():
    camera = DemoCamera()
    camera.throw()
    (landed,) = landings(camera, 1)
    assert 1 <= len(landed.new) <= 6


def test_an_idle_tray_draws_nothing_and_its_clock_still_advances():
    with DemoCamera().open() as frames:
        idle = [next(frames) for _ in range(30)][-10:]
    assert all(one.small is other.small and one.seconds < other.seconds for one, other in pairwise(idle))


@pytest.mark.parametrize("dice", ["", "7", "x3", "3,4"])
def test_dice_that_cannot_be_drawn_are_refused(dice):
    with pytest.raises(ValueError, match="Name the dice"):
        DemoCamera().throw(dice)
