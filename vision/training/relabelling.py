"""Improves the marks that training learns from, mostly by using half-trained networks."""

import math

import numpy as np
from numpy.random import Generator

from vision.classifier import Classifier
from vision.finder import Finder, Spot
from vision.training.marks import IGNORED, NOT_A_DIE, Marks, Picture, clear_of_dice, is_die, joined, mark

STEPS = 4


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


def mark_strays(rng: Generator, picture: Picture, tries: int) -> None:
    """Spots near a die but not on it: a side face, a single pip, the gap between two."""
    dice = picture.marks[is_die(picture.marks)]
    for die in rng.choice(dice, tries) if len(dice) else ():
        x, y = (die["x"], die["y"]) + rng.normal(0, 0.7, 2) * die["size"]
        size = die["size"] * math.exp(rng.normal(-0.15, 0.5))
        if clear_of_dice(picture.marks, x, y, size):
            picture.marks = joined([picture.marks, mark(x, y, size, NOT_A_DIE)])


def mark_false_spots(picture: Picture, finder: Finder, long_sides: tuple[int, ...], most: int) -> None:
    """Whatever the finder wrongly proposes is what the classifiers must learn to refuse."""
    spots = [spot for long_side in long_sides for spot in finder.find(picture.pixels, long_side)]
    wrong = [spot for spot in spots if clear_of_dice(picture.marks, spot.x, spot.y, spot.size)]
    wrong = sorted(wrong, key=lambda spot: -spot.score)[:most]
    picture.marks = joined([picture.marks, *(mark(spot.x, spot.y, spot.size, NOT_A_DIE) for spot in wrong)])
