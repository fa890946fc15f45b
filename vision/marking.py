"""Pictures for people to check the reader by."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.die import Die
from vision.frame import Pixels

INKS = {"standard": (255, 255, 255), "gilded": (60, 200, 255), "risk": (255, 130, 200)}
DOUBT_INK = (70, 70, 255)
TILE = 160
CAPTION = 36
TILES_ACROSS = 8


def marked(pixels: Pixels, dice: Sequence[Die]) -> Pixels:
    """A copy with each die ringed and labelled."""
    canvas = pixels.copy()
    for die in dice:
        ink = INKS[die.kind] if die.sure else DOUBT_INK
        x, y, radius = round(die.x), round(die.y), round(die.size * 0.8)
        weight = max(radius // 20, 1)
        for colour, thickness in (((0, 0, 0), weight + 2), (ink, weight)):
            cv2.circle(canvas, (x, y), radius, colour, thickness, cv2.LINE_AA)
        scale = max(radius / 55, 0.45)
        _write(canvas, die.label, (max(x - radius, 0), max(y - radius, round(28 * scale))), scale, ink)
    return canvas


def tile(pixels: Pixels, x: float, y: float, size: float, caption: Sequence[str]) -> Pixels:
    """A die and its surroundings over two lines of text."""
    zoom = TILE / (size * 2.2)
    view = np.array([[zoom, 0, TILE / 2 - x * zoom], [0, zoom, TILE / 2 - y * zoom]])
    canvas = cv2.copyMakeBorder(
        cv2.warpAffine(pixels, view, (TILE, TILE)), 0, CAPTION, 0, 0, cv2.BORDER_CONSTANT
    )
    for row, line in enumerate(caption):
        _write(canvas, line, (3, TILE + 14 + 16 * row), 0.42, INKS["standard"])
    return canvas


def contact_sheet(tiles: Sequence[Pixels]) -> Pixels:
    across = min(len(tiles), TILES_ACROSS)
    padded = [*tiles, *[np.zeros_like(tiles[0])] * (-len(tiles) % across)]
    return np.vstack([np.hstack(padded[start : start + across]) for start in range(0, len(padded), across)])


def _write(canvas: Pixels, text: str, at: tuple[int, int], scale: float, ink: tuple[int, int, int]) -> None:
    weight = max(round(scale * 2), 1)
    (width, height), descent = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, weight)
    cv2.rectangle(canvas, (at[0], at[1] - height), (at[0] + width, at[1] + descent), (0, 0, 0), cv2.FILLED)
    cv2.putText(canvas, text, at, cv2.FONT_HERSHEY_SIMPLEX, scale, ink, weight, cv2.LINE_AA)
