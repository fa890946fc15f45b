"""Finds the d6s in a picture and reads their top faces.

Every spot gets a glance from a small network. Only what that leaves in doubt is studied by a larger one.
"""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision import lie
from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier, Opinion
from vision.die import Die, Doubt
from vision.finder import LONG_SIDE, Finder, Spot
from vision.frame import Pixels
from vision.logos import Logo, Recogniser, portrait
from vision.network import WEIGHTS, Floats
from vision.sifting import (
    LIKELY_A_DIE,
    PLAINLY_A_DIE,
    SURE,
    SURELY_A_DIE,
    WORTH_STUDYING,
    evidence,
    is_clear,
    is_cluttered,
    is_plain,
    one_for_each_die,
    part_of,
    without_clutter,
)

__all__ = ["FaceReader", "Logo", "Spot"]

# Each is a turn in degrees and a zoom. Only an upright crop can tell a top face from a side in a steep view.
UPRIGHT_STUDIES = ((12, 1.08), (-12, 0.96))
TURNED_STUDIES = ((90, 1.08), (180, 1.08))
MOST_CENTRINGS, CENTRED = 3, 0.07  # a step of under this many edges is the last
ODD_SIZE = 1.8  # times that of the plain dice, either way: more than 20 mm is of 12

# The finder is at its best on dice between these sizes, in its own pixels.
SMALL, LARGE = 11, 56
SMALL_IF_PUZZLED = 40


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
        height, width = pixels.shape[:2]
        dice = self._opinions(pixels)
        leans = lie.leans(dice, width, height)
        if suspects := [n for n, die in enumerate(dice) if lie.is_worth_studying(die, leans[n], dice)]:
            for n in suspects:
                dice[n] = self._studied(pixels, dice[n].spot) or dice[n]
            leans = lie.leans(dice, width, height)
        return [
            self._die(pixels, die, lie.doubt(die, lean, dice, width, height), logos)
            for die, lean in zip(dice, leans, strict=True)
        ]

    def _opinions(self, pixels: Pixels) -> list[Opinion]:
        """What the networks make of each d6."""
        height, width = pixels.shape[:2]
        spots = self.find(pixels)
        dice, puzzled = self._examine(pixels, spots)
        cluttered = is_cluttered(spots, dice)
        others = _other_scales(dice, max(height, width), SMALL)
        for long_side in others:
            dice += self._search_again(pixels, dice, long_side)
        if puzzled and not others:
            for long_side in _other_scales(dice, max(height, width), SMALL_IF_PUZZLED):
                # Clutter gets a second chance too, so among it only what is plain or seen twice counts.
                found, seen = self._search_again(pixels, dice, long_side), [die.spot for die in dice]
                dice += [die for die in found if not cluttered or is_plain(die) or die.spot.is_among(seen)]
        dice = [die for die in self._of_one_size(pixels, dice) if evidence(die) > LIKELY_A_DIE]
        dice = one_for_each_die(dice)
        return without_clutter(dice, width, height) if cluttered else dice

    def _of_one_size(self, pixels: Pixels, dice: list[Opinion]) -> Iterator[Opinion]:
        """A pip can pass for a small die, and a die in a square of the cloth's pattern for a large one."""
        sizes = [die.spot.size for die in dice if is_plain(die)]
        usual = statistics.median(sizes) if sizes else None
        for die in dice:
            if not usual or is_plain(die) or 1 / ODD_SIZE < die.spot.size / usual < ODD_SIZE:
                yield die
            elif evidence(die) > PLAINLY_A_DIE:
                resized = self._studied(pixels, replace(die.spot, size=usual))
                if resized and is_plain(resized):
                    yield resized

    def _search_again(self, pixels: Pixels, dice: list[Opinion], long_side: int) -> list[Opinion]:
        settled = [die.spot for die in dice if is_plain(die)]
        spots = self._finder.find(pixels, long_side)
        return self._examine(pixels, [spot for spot in spots if not spot.is_among(settled)])[0]

    def _examine(self, pixels: Pixels, spots: list[Spot]) -> tuple[list[Opinion], bool]:
        """The dice at these spots, and whether a spot that was worth studying still makes no sense."""
        plain, doubtful = [], []
        for spot, glance in zip(spots, self._glance.look(pixels, spots), strict=True):
            if is_plain(glance):
                plain.append(glance)
            elif evidence(glance) > WORTH_STUDYING:
                doubtful.append(spot if glance.d6 < 0.5 else glance.spot)
        doubtful = [spot for spot in doubtful if not any(part_of(spot, die) for die in plain)]
        studied = [self._studied(pixels, spot) for spot in doubtful]
        puzzled = not all(opinion and opinion.confidence > SURE for opinion in studied)
        return plain + [opinion for opinion in studied if opinion], puzzled

    def _studied(self, pixels: Pixels, spot: Spot) -> Opinion | None:
        def looks(studies: Sequence[tuple[int, float]]) -> list[Opinion]:
            return [look for study in studies for look in self._study.look(pixels, [spot], *study)]

        for _ in range(MOST_CENTRINGS):
            [look] = self._study.look(pixels, [spot])
            if evidence(look) < WORTH_STUDYING:
                return None
            before, spot = spot, look.spot
            if (
                math.dist((spot.x, spot.y, spot.size), (before.x, before.y, before.size))
                < CENTRED * spot.size
            ):
                break
        upright, [glance] = looks(UPRIGHT_STUDIES), self._glance.look(pixels, [spot])
        opinion = _pooled(upright, glance)
        if evidence(opinion) < LIKELY_A_DIE:
            return None
        return opinion if is_clear(opinion) else _pooled(upright, glance, looks(TURNED_STUDIES))

    def _die(self, pixels: Pixels, opinion: Opinion, doubt: Doubt | None, logos: Sequence[Logo]) -> Die:
        value, sure, spot = opinion.value, opinion.confidence > SURE, opinion.spot
        if not sure and (taught := self._recogniser.recognise(opinion, logos)):
            value, sure = taught
        # The finder cannot tell a d10 from a d6, so the classifiers must be sure by themselves too.
        surely_a_d6 = evidence(opinion) > SURELY_A_DIE and opinion.d6 > SURE
        doubt = doubt or (None if sure and surely_a_d6 else "unreadable")
        return Die(spot.x, spot.y, spot.size, value, doubt, portrait(pixels, opinion))


def _other_scales(dice: list[Opinion], long_side: int, small: float) -> list[int]:
    sizes = [die.spot.size * LONG_SIDE / long_side for die in dice]
    closer = min(sizes, default=0) < small and long_side > LONG_SIDE
    further = max(sizes, default=np.inf) > LARGE
    return [LONG_SIDE * 2] * closer + [LONG_SIDE // 2] * further


def _pooled(upright: Sequence[Opinion], glance: Opinion, turned: Sequence[Opinion] = ()) -> Opinion:
    looks = [*upright, glance]
    not_a_die = _geometric_mean([look.faces for look in looks])[0]
    values = _geometric_mean([look.faces[1:] for look in (*looks, *turned)])
    x, y, size = np.mean([(look.spot.x, look.spot.y, look.spot.size) for look in looks], axis=0).tolist()
    return Opinion(
        Spot(x, y, size, looks[0].spot.score),
        np.array([not_a_die, *values * (1 - not_a_die)]),
        sum(look.skew for look in looks) / len(looks),
        statistics.fmean(look.stacked for look in (*upright, *turned)),
        np.mean([look.signature for look in (*upright, *turned)], axis=0),  # a glance's means something else
        studied=True,
    )


def _geometric_mean(chances: Sequence[Floats]) -> Floats:
    odds = np.exp(np.log(np.add(chances, 1e-9)).mean(axis=0))
    return np.asarray(odds / odds.sum())
