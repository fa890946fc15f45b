"""Finds the d6s in a picture and reads their top faces.

Every spot gets a glance from a small network. Only what that leaves in doubt is studied by a larger one.
"""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision import lie
from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier, Opinion
from vision.die import Die, Doubt
from vision.finder import LONG_SIDE, Finder, Spot
from vision.frame import Pixels
from vision.logos import Logo, Recogniser, portrait
from vision.network import WEIGHTS

__all__ = ["FaceReader", "Logo", "Spot"]

PLAIN_AT_A_GLANCE = 0.99
FINDER_WEIGHT = 2.0
WORTH_STUDYING, IS_A_DIE = -3.0, 0.5
SURE = 0.9
STUDIES = ((12, 1.08), (-12, 0.96))  # each a turn in degrees and a zoom

# The finder is at its best on dice between these sizes, in its own pixels.
SMALL, LARGE = 11, 56


class FaceReader:
    """Not for two threads at once."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._finder = Finder(weights)
        self._glance = Classifier(weights / "glance.onnx", GLANCE_SIDE)
        self._study = Classifier(weights / "study.onnx", STUDY_SIDE)
        self._recogniser = Recogniser(self._study)

    def find(self, pixels: Pixels) -> list[Spot]:
        """Where there may be dice. Some spots will prove to be something else."""
        return self._finder.find(pixels)

    def read(self, pixels: Pixels, logos: Sequence[Logo] = ()) -> list[Die]:
        dice = self.opinions(pixels)
        doubts = lie.doubts(dice, pixels.shape[1], pixels.shape[0])
        return [self._die(pixels, die, doubt, logos) for die, doubt in zip(dice, doubts, strict=True)]

    def opinions(self, pixels: Pixels) -> list[Opinion]:
        """What the networks make of each d6."""
        dice = self._examine(pixels, self.find(pixels))
        for long_side in _other_scales(dice, max(pixels.shape[:2])):
            settled = [die.spot for die in dice if die.confidence > PLAIN_AT_A_GLANCE]
            spots = [
                spot for spot in self._finder.find(pixels, long_side) if not any(map(spot.overlaps, settled))
            ]
            dice += self._examine(pixels, spots)
        return _one_for_each_die(dice)

    def _examine(self, pixels: Pixels, spots: list[Spot]) -> list[Opinion]:
        plain, doubtful = [], []
        for spot, glance in zip(spots, self._glance.look(pixels, spots), strict=True):
            if (
                glance.confidence > PLAIN_AT_A_GLANCE
                and glance.stacked < 0.1
                and _evidence(glance) > IS_A_DIE
            ):
                plain.append(glance)
            elif _evidence(glance) > WORTH_STUDYING:
                doubtful.append(spot if glance.d6 < 0.5 else glance.spot)
        doubtful = [spot for spot in doubtful if not any(_part_of(spot, die) for die in plain)]
        centred = [
            look.spot for look in self._study.look(pixels, doubtful) if _evidence(look) > WORTH_STUDYING
        ]
        looks = [self._study.look(pixels, centred, degrees, zoom) for degrees, zoom in STUDIES]
        studied = map(_pooled, zip(*looks, self._glance.look(pixels, centred), strict=True))
        return plain + [opinion for opinion in studied if _evidence(opinion) > IS_A_DIE]

    def _die(self, pixels: Pixels, opinion: Opinion, doubt: Doubt | None, logos: Sequence[Logo]) -> Die:
        value, sure, spot = opinion.value, opinion.confidence > SURE, opinion.spot
        if not sure and (taught := self._recogniser.recognise(opinion, logos)):
            value, sure = taught[0], taught[1] and opinion.logo + opinion.faces[taught[0]] > SURE
        doubt = doubt or (None if sure else "unreadable")
        return Die(spot.x, spot.y, spot.size, value, doubt, portrait(pixels, opinion))


def _evidence(opinion: Opinion) -> float:
    """That this is a d6, in log odds. The finder saw its surroundings, and the classifier its detail."""
    return _log_odds(opinion.d6) + FINDER_WEIGHT * _log_odds(opinion.spot.score)


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))


def _one_for_each_die(opinions: list[Opinion]) -> list[Opinion]:
    dice: list[Opinion] = []
    for opinion in sorted(opinions, key=_evidence, reverse=True):
        weak = opinion.d6 < SURE
        if not any(opinion.spot.overlaps(die.spot) or (weak and _part_of(opinion.spot, die)) for die in dice):
            dice.append(opinion)
    return dice


def _part_of(spot: Spot, die: Opinion) -> bool:
    """Whether the spot is one of this die's pips, corners or side faces."""
    gap, size = complex(spot.x - die.spot.x, spot.y - die.spot.y), die.spot.size
    return abs(gap + die.skew * size / 2) < size * (0.8 if spot.size < 0.6 * size else 0.45)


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
        Spot(x, y, size, looks[0].spot.score),
        faces,
        sum(look.skew for look in looks) / len(looks),
        sum(look.stacked for look in looks) / len(looks),
        np.mean([look.signature for look in looks[:-1]], axis=0),
    )
