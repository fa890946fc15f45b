"""Finds the d6s in a picture and reads their top faces.

Every spot gets a glance from a small network. Only what that leaves in doubt is studied by a larger one.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision import lie
from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier, Opinion
from vision.die import Die, Doubt
from vision.finder import LONG_SIDE, Finder, Spot, distinct
from vision.frame import Pixels
from vision.logos import Logo, recognise, signature
from vision.network import WEIGHTS

__all__ = ["FaceReader", "Logo", "Spot"]

PLAIN_AT_A_GLANCE = 0.99
NOTHING_AT_A_GLANCE = 0.03
IS_A_DIE = 0.5
SURE = 0.9
STUDIES = ((0, 1.0), (14, 1.12), (-14, 0.92))  # each a turn in degrees and a zoom

# The finder is at its best on dice between these sizes, in its own pixels.
SMALL, LARGE = 12, 60


class FaceReader:
    """Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder = Finder(weights)
        self._glance = Classifier(weights / "glance.onnx", GLANCE_SIDE)
        self._study = Classifier(weights / "study.onnx", STUDY_SIDE)

    def find(self, pixels: Pixels) -> list[Spot]:
        """Where there may be dice. Some spots will prove to be something else."""
        return self._finder.find(pixels)

    def read(self, pixels: Pixels, logos: Sequence[Logo] = ()) -> list[Die]:
        dice = self.opinions(pixels)
        doubts = lie.doubts(dice, pixels.shape[1], pixels.shape[0])
        return [_die(opinion, doubt, logos) for opinion, doubt in zip(dice, doubts, strict=True)]

    def opinions(self, pixels: Pixels) -> list[Opinion]:
        """What the networks make of each d6."""
        dice = self._examine(pixels, self.find(pixels))
        for long_side in _other_scales(dice, max(pixels.shape[:2])):
            spots = self._finder.find(pixels, long_side)
            dice += self._examine(pixels, [s for s in spots if not any(s.overlaps(die.spot) for die in dice)])
        by_spot = {die.spot: die for die in dice}
        return [by_spot[spot] for spot in distinct(by_spot)]

    def _examine(self, pixels: Pixels, spots: list[Spot]) -> list[Opinion]:
        plain, doubtful = [], []
        for spot, glance in zip(spots, self._glance.look(pixels, spots), strict=True):
            if glance.confidence > PLAIN_AT_A_GLANCE and glance.stacked < 0.1 and spot.score > 0.5:
                plain.append(glance)
            elif glance.spot.score > NOTHING_AT_A_GLANCE:
                doubtful.append(glance.spot if glance.spot.score > IS_A_DIE else spot)
            elif spot.score > 0.6:
                doubtful.append(spot)
        looks = [self._study.look(pixels, doubtful, degrees, zoom) for degrees, zoom in STUDIES]
        looks.append(self._glance.look(pixels, doubtful))
        studied = [_pooled(opinions) for opinions in zip(*looks, strict=True)]
        return plain + [opinion for opinion in studied if opinion.spot.score > IS_A_DIE]


def _other_scales(dice: list[Opinion], long_side: int) -> list[int]:
    sizes = [die.spot.size * LONG_SIDE / long_side for die in dice]
    closer = min(sizes, default=0) < SMALL and long_side > LONG_SIDE
    further = max(sizes, default=np.inf) > LARGE
    return [LONG_SIDE * 2] * closer + [LONG_SIDE // 2] * further


def _pooled(looks: Sequence[Opinion]) -> Opinion:
    """The last look is the small network's, whose signatures mean something else."""
    faces = np.mean([look.faces for look in looks], axis=0)
    x, y, size = np.mean([(look.spot.x, look.spot.y, look.spot.size) for look in looks], axis=0).tolist()
    return Opinion(
        Spot(x, y, size, 1 - float(faces[0])),
        faces,
        sum(look.skew for look in looks) / len(looks),
        sum(look.stacked for look in looks) / len(looks),
        np.mean([look.signature for look in looks[:-1]], axis=0),
    )


def _die(opinion: Opinion, doubt: Doubt | None, logos: Sequence[Logo]) -> Die:
    value, sure, seen = opinion.value, opinion.confidence > SURE, signature(opinion)
    if not sure and (taught := recognise(seen, logos)):
        value, sure = taught[0], taught[1] and opinion.logo + opinion.faces[taught[0]] > SURE
    spot = opinion.spot
    return Die(spot.x, spot.y, spot.size, value, doubt or (None if sure else "unreadable"), seen)
