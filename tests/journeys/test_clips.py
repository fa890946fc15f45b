"""Real throws by hand, made worse in every way that a camera or a room might."""

import json
from dataclasses import dataclass, replace

import cv2
import numpy as np
import pytest

from device.cameras.camera import frame_of
from gilded_tower.replay import replay

pytestmark = pytest.mark.real_dice


@dataclass
class Clip:
    pictures: list
    fps: float
    values: list
    rest: int
    reach: int


def load(folder, number):
    video = json.loads((folder / "labels.json").read_text())["videos"][number]
    capture, pictures = cv2.VideoCapture(str(folder / video["file"])), []
    while (picture := capture.read()[1]) is not None:
        pictures.append(cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    (roll,) = video["rolls"]
    return Clip(pictures, video["fps"], roll["values"], roll["rest_frame"], roll["reach_frame"])


@pytest.fixture(scope="module", params=[0, 1], ids=["first", "second"])
def clip(request, real_dice):
    return load(real_dice / "throws", request.param)


def rolls(pictures, fps):
    """Each roll's values, and the time at which it showed."""
    replayed = replay(frame_of(index / fps, picture) for index, picture in enumerate(pictures))
    assert all(each.roll.outcome for each in replayed)
    return [(sorted(die.value for die in each.roll.dice), each.frame / fps) for each in replayed]


def dimmed(clip, start, frames=1):
    for index, picture in enumerate(clip.pictures):
        yield cv2.convertScaleAbs(picture, alpha=np.interp(index, (start, start + frames), (1, 0.5)))


def shaken(clip, pixels, degrees=0.0):
    rng = np.random.default_rng(0)
    for picture in clip.pictures:
        height, width = picture.shape[:2]
        jolt = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-degrees, degrees), 1)
        jolt[:, 2] += rng.uniform(-pixels, pixels, 2)
        yield cv2.warpAffine(picture, jolt, (width, height), borderMode=cv2.BORDER_REPLICATE)


def grainy(clip):
    grain = np.random.default_rng(0).normal(0, 8, (5, *clip.pictures[0].shape)).astype(np.int8)
    return (cv2.add(each, grain[index % 5], dtype=cv2.CV_8U) for index, each in enumerate(clip.pictures))


VARIANTS = {
    "as filmed": lambda clip: (clip.pictures, clip.fps),
    "mirrored": lambda clip: ((cv2.flip(each, 1) for each in clip.pictures), clip.fps),
    "on its side": lambda clip: (
        (cv2.rotate(each, cv2.ROTATE_90_CLOCKWISE) for each in clip.pictures),
        clip.fps,
    ),
    "dimmed in flight": lambda clip: (dimmed(clip, clip.rest - 8), clip.fps),
    "dimmed at rest": lambda clip: (dimmed(clip, clip.rest + 2), clip.fps),
    "fading": lambda clip: (dimmed(clip, 30, frames=60), clip.fps),
    "trembling": lambda clip: (shaken(clip, 2), clip.fps),
    "closer": lambda clip: ((each[130:690].copy() for each in clip.pictures), clip.fps),
    "grainy": lambda clip: (grainy(clip), clip.fps),
    "15 fps": lambda clip: (clip.pictures[::2], clip.fps / 2),
    "60 fps": lambda clip: ((each for each in clip.pictures for _ in range(2)), clip.fps * 2),
}


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_a_real_throw_is_one_roll_shown_within_200_ms(clip, variant):
    ((values, seconds),) = rolls(*variant(clip))
    assert values == clip.values
    assert -100 <= round((seconds - clip.rest / clip.fps) * 1000) <= 200


def test_a_throw_under_a_shaken_camera_is_one_roll(clip):
    assert [values for values, _ in rolls(shaken(clip, 6, degrees=0.3), clip.fps)] == [clip.values]


@pytest.mark.parametrize(("phase", "pixels"), [(0, 5), (1, 3)])
def test_a_shaken_loop_at_15_fps_is_a_whole_roll_each_time(clip, phase, pixels):
    looped = replace(clip, pictures=clip.pictures[phase : clip.rest + 14 : 2] * 2)
    turned = (cv2.rotate(each, cv2.ROTATE_90_CLOCKWISE) for each in shaken(looped, pixels, degrees=0.2))
    assert [values for values, _ in rolls(turned, clip.fps / 2)] == [clip.values] * 2


def test_a_looped_throw_is_a_roll_each_time(clip):
    assert [values for values, _ in rolls(clip.pictures * 2, clip.fps)] == [clip.values] * 2


def test_a_loop_that_cuts_the_resting_dice_away_is_a_roll_each_time(clip):
    looped = clip.pictures[: clip.rest + 12] * 2
    assert [values for values, _ in rolls(looped, clip.fps)] == [clip.values] * 2


def test_dice_that_are_snatched_after_one_reading_are_still_the_whole_roll(clip):
    snatched = clip.pictures[: clip.rest + 3] + clip.pictures[clip.reach - 1 :: 2]
    assert [values for values, _ in rolls(snatched, clip.fps)] == [clip.values]


def test_a_throw_under_a_shaken_camera_with_no_edge_to_steady_it_by_is_one_roll(clip):
    bare = (each[180:780] for each in shaken(clip, 8, degrees=0.3))
    assert [values for values, _ in rolls(bare, clip.fps)] == [clip.values]


def test_a_hand_whose_arm_is_not_seen_to_cross_the_rim_only_sets_dice_down(clip):
    there_and_back = clip.pictures + clip.pictures[: clip.rest : -1] + clip.pictures[clip.rest :][:1] * 20
    framed = (cv2.copyMakeBorder(each, 0, 0, 200, 200, cv2.BORDER_CONSTANT) for each in there_and_back)
    assert [values for values, _ in rolls(framed, clip.fps)] == [clip.values]


def test_a_clip_that_starts_with_the_hand_in_view_is_still_a_roll(clip):
    assert [values for values, _ in rolls(clip.pictures[25:], clip.fps)] == [clip.values]


def test_dice_at_rest_from_the_start_or_after_a_cut_are_no_roll(clip):
    assert rolls(clip.pictures[clip.rest :] * 2, clip.fps) == []


def test_a_real_hand_that_sets_dice_down_makes_no_roll(clip):
    gathering_reversed = clip.pictures[: clip.rest : -1]
    assert rolls(gathering_reversed + gathering_reversed[-1:] * 20, clip.fps) == []
