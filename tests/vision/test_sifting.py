import numpy as np
import pytest

from vision import sifting
from vision.classifier import Opinion
from vision.finder import Spot


def opinion(x, score=0.99, d6=0.999, confidence=0.999, size=50, skew=0j):
    faces = np.array([1 - d6, d6 * confidence, *[d6 * (1 - confidence) / 6] * 6])
    return Opinion(Spot(x, 240, size, score), faces, skew, 0.0, np.zeros(1))


@pytest.mark.parametrize(
    ("others", "cluttered"),
    [([], False), ([300], False), ([300, 320], False), ([80, 130], False), ([300, 400], True)],
    ids=["none", "one thing", "one thing twice", "the die's sides", "two things"],
)
def test_two_other_things_that_look_like_dice_make_a_picture_cluttered(others, cluttered):
    die = opinion(100)
    spots = [die.spot, *(Spot(x, 240, 50, 0.3) for x in others)]
    assert sifting.is_cluttered(spots, [die]) == cluttered


@pytest.mark.parametrize(
    ("traits", "kept"),
    [
        ({"score": 0.4, "d6": 0.9}, True),
        ({"score": 0.4, "d6": 0.9, "confidence": 0.6}, False),
        ({"score": 0.4, "d6": 0.9, "skew": 0.7}, False),
        ({"confidence": 0.6, "skew": 0.7}, True),
    ],
    ids=["weak but readable", "weak and unreadable", "weak and leaning", "strong"],
)
def test_among_clutter_a_weak_find_must_be_readable_and_flat(traits, kept):
    dice, find = [opinion(200), opinion(440)], opinion(320, **traits)
    assert sifting.without_clutter([*dice, find], 640, 480) == dice + [find] * kept


def test_two_faces_of_one_body_are_one_die_and_the_readable_one_is_kept():
    top, side = opinion(100, score=0.6, skew=-0.7), opinion(135, confidence=0.5, skew=0.7)
    assert sifting.one_for_each_die([side, top]) == [top]


def test_dice_that_touch_stay_two():
    assert len(sifting.one_for_each_die([opinion(100), opinion(150)])) == 2


def test_a_pip_is_not_a_small_die():
    die, pip = opinion(100), opinion(130, d6=0.8, size=12)
    assert sifting.one_for_each_die([pip, die]) == [die]
