"""The pips, numerals and logos of a die, as one strip of square tiles."""

from functools import cache, lru_cache

import cv2
import numpy as np

from vision.frame import Pixels
from vision.render.solids import Floats
from vision.render.styles import Style

CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))
PIPS = {
    1: ((0, 0),),
    2: CORNERS[:2],
    3: (*CORNERS[:2], (0, 0)),
    4: CORNERS,
    5: (*CORNERS, (0, 0)),
    6: (*CORNERS, (-1, 0), (1, 0)),
}
SUBPIXEL_BITS = 4


@cache
def plain_typeface(text: str) -> Pixels:
    """OpenCV's own lettering, which needs no font file."""
    sheet = np.zeros((128, 64 + 64 * len(text)), np.uint8)
    cv2.putText(sheet, text, (16, 96), cv2.FONT_HERSHEY_SIMPLEX, 2.5, (255,), 7, cv2.LINE_AA)
    return trimmed(sheet)


def trimmed(mask: Pixels) -> Pixels:
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


@lru_cache(maxsize=64)
def markings(style: Style, tile: int) -> Floats:
    """One tile under another, by value. The channels are ink, and the engraving's slope across and down."""
    strip = np.zeros((style.sides, tile, tile), np.uint8)
    for value, face in enumerate(strip, 1):
        if style.logo and style.logo[0] == value:
            _stamp(face, style.logo[1](style.logo[2]), style.numeral_height * 1.2, 0)
        elif style.typeface or style.sides != 6:
            _stamp(
                face, _numeral(style, value), style.numeral_height, style.numeral_angle, style.numeral_width
            )
        else:
            _drill(face, style, value)
    ink = strip.reshape(-1, tile).astype(np.float32) / 255
    wall = tile * (0.02 if style.typeface else style.pip_radius * 0.5)
    hollow = cv2.GaussianBlur(ink, (0, 0), wall)
    steepness = (ink + style.lip * (1 - ink)) * (wall * style.depth * 0.4)
    across, down = (cv2.Sobel(hollow, -1, dx, 1 - dx) * steepness for dx in (1, 0))
    return np.asarray(cv2.merge([ink, across, down]), np.float32)


def _drill(face: Pixels, style: Style, value: int) -> None:
    scale = len(face) * 2**SUBPIXEL_BITS
    radius = style.pip_radius * (style.one_scale if value == 1 else 1) * scale
    squeeze = style.six_squeeze if value == 6 else 1
    for x, y in ((0, -0.9), (0, 0.9)) if value == 2 and style.straight_two else PIPS[value]:
        centre = (
            round((0.5 + x * style.pip_spread * squeeze) * scale) - 8,
            round((0.5 + y * style.pip_spread) * scale) - 8,
        )
        if style.pip_symbol and value > 1:
            glyph = style.pip_symbol[0](style.pip_symbol[1])
            shift = x * style.pip_spread * squeeze, y * style.pip_spread
            _stamp(face, glyph, style.pip_radius * 2.2, 0, shift=shift)
            continue
        cv2.circle(face, centre, round(radius) - 8, (255,), -1, cv2.LINE_AA, SUBPIXEL_BITS)
        if style.pip_hole:
            cv2.circle(face, centre, round(radius * style.pip_hole), (0,), -1, cv2.LINE_AA, SUBPIXEL_BITS)


def _numeral(style: Style, value: int) -> Pixels:
    glyph = (style.typeface or plain_typeface)(str(value))
    if value not in (6, 9) or not style.six_mark:
        return glyph
    height, width = glyph.shape
    thick = max(2, height // 9)
    marked = np.pad(glyph, ((0, 2 * thick), (0, 2 * thick)))
    if style.six_mark == "bar":
        marked[-thick:, :width] = 255
    else:
        cv2.circle(marked, (width + thick, height - thick), round(thick * 0.85), (255,), -1, cv2.LINE_AA)
    return trimmed(marked)


def _stamp(
    face: Pixels,
    glyph: Pixels,
    extent: float,
    degrees: float,
    widening: float = 1,
    shift: tuple[float, float] = (0, 0),
) -> None:
    scale = min(extent, 0.85) * len(face) / max(glyph.shape)
    height, width = max(1, round(len(glyph) * scale)), max(1, round(glyph.shape[1] * scale * widening))
    small = cv2.resize(glyph, (width, height), interpolation=cv2.INTER_AREA)
    placing = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, 1)
    placing[:, 2] += np.add(shift, 0.5) * len(face) - (width / 2, height / 2)
    face |= cv2.warpAffine(small, placing, face.shape)
