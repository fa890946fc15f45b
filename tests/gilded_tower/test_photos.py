import cv2
import numpy as np

from gilded_tower.photos import cropped_photo
from vision.die import Die

ROOM = np.full((1000, 2000, 3), 200, np.uint8)


def decoded(photo):
    return cv2.imdecode(np.frombuffer(photo.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


def test_without_an_outline_only_the_dice_are_kept():
    photo = cropped_photo(ROOM, [Die(50, 500, 100, 1), Die(400, 600, 100, 2)])
    assert (photo.left, photo.top, photo.width, photo.height) == (0, 370, 530, 360)
    assert decoded(photo).shape == (360, 530)


def test_nothing_outside_the_outline_is_kept():
    photo = cropped_photo(ROOM, [Die(1000, 500, 100, 1)], ((0.5, 0.1), (0.9, 0.5), (0.5, 0.9), (0.1, 0.5)))
    grey = decoded(photo)
    assert (photo.scale, grey.shape) == (0.5, (400, 800))
    assert grey[200, 400] > 190
    assert grey[:60, :120].max() < 10
