"""Uses half-trained networks to improve the marks that the next round learns from."""

import numpy as np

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


def mark_false_spots(picture: Picture, finder: Finder, long_sides: tuple[int, ...], most: int) -> None:
    """Whatever the finder wrongly proposes is what the classifiers must learn to refuse."""
    spots = [spot for long_side in long_sides for spot in finder.find(picture.pixels, long_side)]
    wrong = [spot for spot in spots if clear_of_dice(picture.marks, spot.x, spot.y, spot.size)]
    wrong = sorted(wrong, key=lambda spot: -spot.score)[:most]
    picture.marks = joined([picture.marks, *(mark(spot.x, spot.y, spot.size, NOT_A_DIE) for spot in wrong)])
