from dataclasses import replace

import cv2
import numpy as np
import pytest

from vision.render.dice import draw_body, draw_die
from vision.render.solids import Pose, resting, solid
from vision.render.styles import Style

MATT = Style(gloss=0, depth=0)


def pips(picture):
    count, _, stats, _ = cv2.connectedComponentsWithStats((picture[..., 1] < 60).astype(np.uint8))
    return int((stats[1:count, cv2.CC_STAT_AREA] > 20).sum())


def paper():
    return np.full((160, 160, 3), 255, np.uint8)


@pytest.mark.parametrize("value", range(1, 7))
def test_a_drawn_die_shows_as_many_pips_as_its_value(value):
    picture = paper()
    draw_die(picture, value, 80, 80, 70, angle=value, style=MATT)
    assert pips(picture) == value


@pytest.mark.parametrize(("sides", "corners"), [(4, 4), (6, 8), (8, 6), (10, 12), (12, 20), (20, 12)])
def test_each_solid_has_its_faces_and_corners(sides, corners):
    assert (len(solid(sides).normals), len(solid(sides).corners)) == (sides, corners)


def test_opposite_faces_of_a_d6_add_up_to_seven():
    assert np.array_equal(solid(6).normals, -solid(6).normals[::-1])


def test_a_clear_die_shows_its_far_face_through_the_top():
    picture = paper()
    draw_die(picture, 1, 80, 80, 120, style=replace(MATT, clarity=1))
    # Under a one lies a six, whose pips run down two opposite sides.
    sides = [picture[70:90, 50:62], picture[70:90, 98:110], picture[50:62, 70:90], picture[98:110, 70:90]]
    darkest, second, third, _ = sorted(side.min() for side in sides)
    assert second - darkest < 10 < third - second


def test_a_pose_says_where_the_top_face_is_drawn():
    picture, pose = paper(), Pose(80, 80, 60, resting(1, 0.3, (0, -0.4)), lean=(0.3, 0))
    draw_body(picture, pose, MATT)
    [(x, y)] = pose.project(solid(6).normals[:1] / 2)
    assert x > 85
    assert y < 75
    assert picture[round(y), round(x)].max() < 60


@pytest.mark.parametrize(("x", "seen"), [(-10, True), (170, True), (-300, False), (900, False)])
def test_a_die_may_lie_partly_or_wholly_outside_the_picture(x, seen):
    picture = paper()
    draw_die(picture, 5, x, 80, 60)
    assert (picture != paper()).any() == seen
