"""The second stage: what the crop at a spot shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.crops import CONTEXT, cut, normalised, placing
from vision.finder import Spot
from vision.frame import Pixels
from vision.network import Floats, Network

GLANCE_SIDE, STUDY_SIDE = 48, 64

# A classifier's outputs. The faces are "not a d6", 1 to 6, and "a logo".
FACES, PLACE, SKEW, SIGNATURE = slice(0, 8), slice(8, 11), slice(11, 13), slice(14, 37)
STACKED, CUT_OFF, OUTPUTS = 13, 37, 38


@dataclass(frozen=True, eq=False)
class Opinion:
    spot: Spot  # centred and sized afresh
    faces: Floats  # the chance of each
    skew: complex  # from the body's centre to the top face's, in half edges
    stacked: float
    signature: Floats
    studied: bool = False

    @property
    def body(self) -> complex:
        return complex(self.spot.x, self.spot.y) - self.skew * self.spot.size / 2

    @property
    def d6(self) -> float:
        return 1 - float(self.faces[0])

    @property
    def value(self) -> int:
        return int(self.faces[1:7].argmax()) + 1

    @property
    def confidence(self) -> float:
        """In the value, granted that this is a d6."""
        return self.chance_of(self.value)

    @property
    def logo(self) -> float:
        return self.chance_of(7)

    def chance_of(self, face: int) -> float:
        return float(self.faces[face]) / max(self.d6, 1e-6)


class Classifier:
    def __init__(self, path: Path, side: int) -> None:
        self._network, self._side = Network(path), side

    def look(
        self, pixels: Pixels, spots: Sequence[Spot], degrees: float = 0, zoom: float = 1
    ) -> list[Opinion]:
        if not spots:
            return []
        spans = [placing(spot.x, spot.y, spot.size * CONTEXT / zoom, self._side, degrees) for spot in spots]
        rows = self._network(normalised([cut(pixels, span, self._side) for span in spans]))
        odds = np.exp(rows[:, FACES] - rows[:, FACES].max(axis=1, keepdims=True))
        chances = odds / odds.sum(axis=1, keepdims=True)
        back = complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
        opinions = []
        for spot, row, faces in zip(spots, rows, chances, strict=True):
            across, down, growth = row[PLACE].tolist()
            size = spot.size / zoom
            shift = complex(across, down) * back * size
            moved = Spot(spot.x + shift.real, spot.y + shift.imag, size * math.exp(growth), spot.score)
            stacked = 0.5 + 0.5 * math.tanh(row[STACKED] / 2)
            opinions.append(Opinion(moved, faces, complex(*row[SKEW]) * back, stacked, row[SIGNATURE]))
        return opinions
