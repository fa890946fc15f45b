import numpy as np
import pytest

from vision.frame import Frame
from vision.tracking.dozing import Doze
from vision.tracking.watcher import FAINTEST


def watched(pictures, stirred_at=-10):
    """The numbers of the frames that are not skipped."""
    doze = Doze()
    frames = (Frame(n / 32, picture, lambda: None) for n, picture in enumerate(pictures))
    return [n for n, frame in enumerate(frames) if not doze.skips(frame, stirred_at, 1, FAINTEST)]


def grainy(count, grey=90):
    return np.random.default_rng(0).normal(grey, 2, (count, 240, 320)).round().astype(np.uint8)


def test_a_still_tray_is_watched_in_full_twice_a_second():
    assert watched(grainy(40)) == [0, 16, 32]


def test_every_frame_is_watched_for_a_second_after_anything_moves():
    assert watched(grainy(40), stirred_at=0) == list(range(33))


@pytest.mark.parametrize("grey", [40, 200])
def test_the_corner_of_a_die_that_is_barely_lighter_than_the_floor_ends_a_doze_at_once(grey):
    pictures = grainy(12, grey)
    pictures[7:, :5, 101:108] += grey // 5
    assert watched(pictures) == [0, 7]
