"""What else a camera sees in a tray: its floor, a hand, and things that are not d6s."""

import math
from typing import Literal

import cv2
import numpy as np

from vision.frame import Pixels
from vision.render.dice import draw_die
from vision.render.markings import plain_typeface
from vision.render.noise import noise_field
from vision.render.styles import Colour, Style

Decoy = Literal["coin", "token", "pencil", "d20", "d8"]
FELT: Colour = (48, 72, 30)
SKIN: Colour = (135, 165, 215)


def tray_floor(width: int, height: int, colour: Colour = FELT, seed: int = 0) -> Pixels:
    """Felt under a lamp."""
    rng, shape = np.random.default_rng(seed), (height, width)
    nap = 0.035 * noise_field(rng, shape, 1, -0.5) + 0.02 * noise_field(rng, shape, 4)
    x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    return np.asarray(np.clip((1.05 - 0.14 * (x * x + y * y) + nap)[..., None] * colour, 0, 255), np.uint8)


def draw_decoy(
    picture: Pixels,
    decoy: Decoy,
    x: float,
    y: float,
    size: float,
    angle: float = 0.0,
    colour: Colour | None = None,
) -> None:
    """Draw in place. `size` is the edge of a d6 at the same distance."""
    if decoy in ("d20", "d8"):
        sides = int(decoy[1:])
        style = Style(colour or (140, 50, 95), (235, 235, 235), sides, 0.02, 1, plain_typeface)
        draw_die(picture, 1 + int(angle * 10) % sides, x, y, size, angle, style)
        return
    stencil = _Stencil(picture, x, y, size, angle)
    if decoy == "pencil":
        paint = colour or (40, 180, 230)
        stencil.stroke((-3.5, 0), (3.5, 0), 0.42, paint)
        stencil.stroke((-3.5, 0.12), (3.5, 0.12), 0.1, _dimmed(paint, 0.75))
        stencil.stroke((3.6, 0), (4, 0), 0.24, (150, 190, 220))
        stencil.stroke((4.1, 0), (4.25, 0), 0.1, (40, 40, 40))
        return
    paint = colour or ((170, 175, 178) if decoy == "coin" else (50, 50, 190))
    for diameter, shade in ((1.45, 0.55), (1.38, 1.1), (1.22, 0.8), (1.14, 1.0)):
        stencil.stroke((0, 0), (0, 0), diameter, _dimmed(paint, shade))
    if decoy == "coin":
        stencil.stroke((0, -0.15), (0.03, -0.05), 0.45, _dimmed(paint, 0.82))
        stencil.stroke((-0.2, 0.3), (0.2, 0.3), 0.25, _dimmed(paint, 0.82))
    else:
        for notch in range(6):
            across, down = math.cos(notch * math.pi / 3), math.sin(notch * math.pi / 3)
            stencil.stroke((across * 0.54, down * 0.54), (across * 0.6, down * 0.6), 0.16, (235, 235, 235))


def draw_hand(
    picture: Pixels, x: float, y: float, size: float, angle: float = 0.0, skin: Colour = SKIN
) -> None:
    """Draw in place, fingertips at (x, y). At angle 0 the arm comes from below. `size` is a d6's edge."""
    stencil = _Stencil(picture, x, y, size, angle)
    fingers = [
        ((-1.7, 0.6), (-1.4, 4.5)),
        ((-0.5, 0), (-0.4, 4.5)),
        ((0.7, 0.3), (0.6, 4.5)),
        ((2, 1.4), (1.5, 4.8)),
    ]
    digits = [*fingers, ((-3.6, 3.8), (-1.6, 7))]
    for width, shade in ((1, 0.68), (0.88, 0.85), (0.68, 0.95), (0.4, 1.03)):
        paint = _dimmed(skin, shade)
        stencil.stroke((0, 8), (0.5, 40), 2.6 + width, paint)
        stencil.stroke((0, 5.6), (0, 7), 3.5 + width, paint)
        for tip, knuckle in digits:
            stencil.stroke(tip, knuckle, width * 1.05, paint)
    for (across, down), _ in digits:
        stencil.stroke((across, down), (across, down + 0.25), 0.55, _dimmed(skin, 1.12))


class _Stencil:
    """Paints in a prop's own axes, measured in die edges."""

    def __init__(self, picture: Pixels, x: float, y: float, size: float, angle: float) -> None:
        self.picture, self.size = picture, size
        self.origin, self.axis = complex(x, y), size * complex(math.cos(angle), math.sin(angle))

    def stroke(
        self, start: tuple[float, float], end: tuple[float, float], width: float, colour: Colour
    ) -> None:
        ends = [self.origin + self.axis * complex(*point) for point in (start, end)]
        first, last = ((round(point.real), round(point.imag)) for point in ends)
        cv2.line(self.picture, first, last, colour, max(1, round(width * self.size)), cv2.LINE_AA)


def _dimmed(colour: Colour, factor: float) -> Colour:
    blue, green, red = (min(255, channel * factor) for channel in colour)
    return blue, green, red
