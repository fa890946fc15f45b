import cv2
import numpy as np
import pytest

from device.cameras.camera import shrink
from vision.advice import advise, has_shifted, landmark
from vision.die import Die
from vision.reader import Reader
from vision.render.scene import Scene

LEFT_HALF = ((0, 0), (0.5, 0), (0.5, 1), (0, 1))


def last(shots):
    return list(shots)[-1][1]


@pytest.fixture(scope="module")
def empty():
    return last(Scene().wait(0))


@pytest.fixture(scope="module")
def tray():
    scene = Scene()
    picture = last(scene.throw("1 3 6 6 g5 2"))
    return picture, [Die(cube.place.real, cube.place.imag, scene.edge, cube.value) for cube in scene.dice]


def subjects(*arguments, **options):
    return [advice.subject for advice in advise(*arguments, **options)]


def with_glare(picture):
    spot = cv2.circle(np.zeros_like(picture), (400, 150), 35, (255, 255, 255), -1)
    return cv2.add(picture, cv2.blur(spot, (25, 25)))


def test_a_good_picture_needs_no_advice(empty, tray):
    picture, dice = tray
    assert advise(empty) == advise(picture) == advise(picture, dice=dice) == []


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda picture: picture // 10, "too dark"),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=8), "washed out"),
        (lambda picture: np.hstack([picture[:, :320] // 8, picture[:, 320:]]), "shadow"),
        (with_glare, "mirrored"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), "blurred"),
    ],
)
@pytest.mark.parametrize("dice_read", [True, False])
def test_each_fault_gets_its_own_advice(tray, spoil, words, dice_read):
    picture, dice = tray
    (advice,) = advise(spoil(picture), dice=dice if dice_read else ())
    assert words in advice.text


def test_glare_outside_the_outline_does_not_matter(empty):
    assert subjects(with_glare(empty)) == ["glare"]
    assert subjects(with_glare(empty), LEFT_HALF) == []


def test_dice_too_small_to_read_well_ask_for_a_closer_camera(empty):
    (advice,) = advise(empty, dice=[Die(300, 200, 12, 4)])
    assert "closer" in advice.text


def test_dice_a_hand_or_another_light_are_no_shift(empty, tray):
    with_hand = list(Scene().hover())[12][1]
    for picture in (empty, tray[0], with_hand, empty // 3, empty * 0, shrink(tray[0])):
        assert not has_shifted(landmark(empty), picture)


@pytest.mark.parametrize(("right", "down", "degrees"), [(25, 0, 0), (0, -25, 0), (150, 90, 0), (0, 0, 15)])
def test_a_moved_camera_is_noticed(empty, tray, right, down, degrees):
    move = cv2.getRotationMatrix2D((320, 240), degrees, 1)
    move[:, 2] += right, down
    assert has_shifted(landmark(empty), cv2.warpAffine(tray[0], move, (640, 480), borderValue=(60, 60, 60)))


@pytest.mark.real_dice
def test_a_real_pi_camera_over_a_dish_needs_no_advice_until_it_is_blurred(real_dice):
    pictures = [cv2.imread(str(path)) for path in sorted((real_dice / "pi-dish").rglob("*.jpg"))[::4]]
    assert pictures
    for picture in pictures:
        dice = Reader().read(picture)
        assert subjects(picture, dice=dice) == []
        assert subjects(cv2.GaussianBlur(picture, (0, 0), 14), dice=dice) == ["focus"]
