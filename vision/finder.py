"""The first stage: where in a picture there may be dice."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.frame import Pixels
from vision.network import Network

TILE = 4  # the network takes each square of this many pixels as channels, which OpenCV runs faster
CELL = 8  # pixels for each cell of the network's output
USUAL_SIZE = 24
LONG_SIDE = 304
LEAST_SCORE = 0.1
MOST_SPOTS = 150


@dataclass(frozen=True)
class Spot:
    x: float  # the centre of the top face, in the picture's own pixels
    y: float
    size: float
    score: float

    def overlaps(self, other: "Spot") -> bool:
        return math.hypot(self.x - other.x, self.y - other.y) < 0.5 * max(self.size, other.size)

    def is_among(self, others: Iterable["Spot"]) -> bool:
        return any(map(self.overlaps, others))


def _distinct(spots: Iterable[Spot]) -> list[Spot]:
    """The best of each group of spots that lie on one die."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if len(kept) < MOST_SPOTS and not spot.is_among(kept):
            kept.append(spot)
    return kept


class Finder:
    def __init__(self, weights: Path) -> None:
        self._network = Network(weights / "finder.onnx")

    def find(self, pixels: Pixels, long_side: int = LONG_SIDE) -> list[Spot]:
        height, width = pixels.shape[:2]
        shrink = long_side / max(height, width)
        columns, rows = (max(1, round(extent * shrink / (2 * CELL))) * 2 * CELL for extent in (width, height))
        # Eight samples for each pixel, from two rows: averaging every row would cost as much as the network.
        small = cv2.resize(cv2.resize(pixels, (2 * columns, rows)), (columns, rows))
        tiles = small.reshape(rows // TILE, TILE, columns // TILE, TILE, 3).transpose(4, 1, 3, 0, 2)
        planes = tiles.astype(np.float32, order="C").reshape(-1, *tiles.shape[3:])
        planes *= 1 / max(int(small.max()), 40)  # brightens a dim picture
        planes -= 0.5
        logits, across, down, scale = self._network(planes[None])[0]
        y, x = np.nonzero(logits > math.log(LEAST_SCORE / (1 - LEAST_SCORE)))
        sizes = USUAL_SIZE * np.exp(scale[y, x] / 2)
        found = (
            ((x + 0.5) * CELL + across[y, x] * sizes / 3) * width / columns - 0.5,
            ((y + 0.5) * CELL + down[y, x] * sizes / 3) * height / rows - 0.5,
            sizes / shrink,
            1 / (1 + np.exp(-logits[y, x])),
        )
        return _distinct(map(Spot, *(column.tolist() for column in found)))
