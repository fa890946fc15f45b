"""Adds to a picture's marks and improves them, mostly with the help of earlier weights."""

import math
from pathlib import Path

import numpy as np
from numpy.random import Generator

from vision.classifier import GLANCE_SIDE, Classifier
from vision.finder import Finder, Spot
from vision.training import photos
from vision.training.marks import IGNORED, NOT_A_DIE, Marks, Picture, clear_of_dice, is_die, joined, mark

STEPS = 4
PHOTO_SCALES = (160, 320, 640)  # long sides at which the finder is run to collect its mistakes


def marked(folder: Path, weights: Path, seed: int) -> list[Picture]:
    """The photos' boxes are loose, so they are of no use until some network has found their faces."""
    finder, glance = Finder(weights), Classifier(weights / "glance.onnx", GLANCE_SIDE)
    pictures, rng = list(photos.pictures(folder)), np.random.default_rng(seed)
    for picture in pictures:
        centre_marks(picture, glance)
        mark_false_spots(picture, finder, PHOTO_SCALES, most=8)
        ignore_unlabelled(picture, glance)
        mark_strays(rng, picture, share=0.7)
    return pictures


def centre_marks(picture: Picture, classifier: Classifier) -> None:
    """Move each mark from the middle of a loose box to the top face, where the face agrees with its label."""
    marks = picture.marks
    indices = is_die(marks).nonzero()[0]
    spots = _spots(marks[indices])
    moved = spots
    for _ in range(STEPS):
        opinions = classifier.look(picture.pixels, moved)
        moved = [opinion.spot for opinion in opinions]
    for index, spot, opinion in zip(indices, spots, opinions, strict=True):
        found = opinion.spot
        if (
            opinion.value == marks["face"][index]
            and found.overlaps(spot)
            and 0.6 < found.size / spot.size < 1.6
        ):
            marks[["x", "y", "size"]][index] = found.x, found.y, found.size


def ignore_unlabelled(picture: Picture, classifier: Classifier) -> None:
    """The photos' labels miss a few dice, which must not be taught as false spots."""
    marks = picture.marks
    indices = (marks["face"] == NOT_A_DIE).nonzero()[0]
    plain = [
        look.faces[look.value] > 0.97 for look in classifier.look(picture.pixels, _spots(marks[indices]))
    ]
    marks["face"][indices[np.array(plain, bool)]] = IGNORED


def _spots(marks: Marks) -> list[Spot]:
    return [Spot(x, y, size, 1) for x, y, size in marks[["x", "y", "size"]].tolist()]


def mark_false_spots(picture: Picture, finder: Finder, long_sides: tuple[int, ...], most: int) -> None:
    """Whatever the finder wrongly proposes is what the classifiers must learn to refuse."""
    spots = [spot for long_side in long_sides for spot in finder.find(picture.pixels, long_side)]
    wrong = [spot for spot in spots if clear_of_dice(picture.marks, spot.x, spot.y, spot.size)]
    wrong = sorted(wrong, key=lambda spot: -spot.score)[:most]
    picture.marks = joined([picture.marks, *(mark(spot.x, spot.y, spot.size, NOT_A_DIE) for spot in wrong)])


def mark_strays(rng: Generator, picture: Picture, share: float) -> None:
    """Crops near a share of the dice but not of them: a side face, a single pip, the gap between two."""
    strays = []
    for x, y, size in picture.marks[is_die(picture.marks)][["x", "y", "size"]].tolist():
        across, down = rng.normal(0, 0.7, 2) * size
        stray = (x + across, y + down, size * math.exp(rng.normal(-0.15, 0.5)))
        if rng.random() < share and clear_of_dice(picture.marks, *stray):
            strays.append(mark(*stray, NOT_A_DIE))
    picture.marks = joined([picture.marks, *strays])
