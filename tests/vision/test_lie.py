import numpy as np
import pytest

from vision import lie
from vision.classifier import Opinion
from vision.finder import Spot


def die(size=50, stacked=0.0):
    return Opinion(Spot(200, 200, size, 1), np.eye(8)[1], 0j, stacked, np.zeros(1))


@pytest.mark.parametrize(
    ("size", "stacked", "doubt"),
    [(50, 0.9, "stacked"), (50, 0.4, None), (56, 0.4, "stacked"), (56, 0.1, None), (67, 0.4, None)],
    ids=["plainly", "level with the rest", "nearer the camera", "only larger", "of a larger set"],
)
def test_looking_a_little_larger_than_the_other_dice_counts_towards_a_stack(size, stacked, doubt):
    top = die(size, stacked)
    assert lie.doubt(top, 0, [die(), top, die()], 640, 480) == doubt
