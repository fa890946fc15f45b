"""The colour of a die's body, as seen and with the lamp's own tint and strength taken out."""

import colorsys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from vision.die import Die
from vision.frame import Pixels

Floats = npt.NDArray[np.float32]

STANDARD_WHITE = 200.0
WARMEST_LAMP = 0.6  # log(red / blue) of a white thing; anything warmer is taken for a coloured one
COOLEST_LAMP = -0.4
STRONGEST_GREEN_CAST = 0.1


def _grid(side: int) -> Floats:
    across = (np.arange(side, dtype=np.float32) + 0.5) / side
    return np.stack(np.meshgrid(across, across), axis=-1).reshape(-1, 2).astype(np.float32)


SCENE = _grid(24)
_SQUARE = _grid(14) - 0.5
# A disc lies on the top face however the die is turned, and pips cover at most a third of it.
DISC = _SQUARE[np.hypot(*_SQUARE.T) <= 0.47]


class Shade(NamedTuple):
    hue: float  # degrees
    saturation: float  # 0 to 1
    brightness: float  # STANDARD_WHITE for white, once relit


class Colour(NamedTuple):
    blue: float
    green: float
    red: float
    relit_blue: float
    relit_green: float
    relit_red: float
    tint_known: float  # 1 where something near white or grey showed the lamp's tint, else 0

    @property
    def seen(self) -> Shade:
        return _shade(self.red, self.green, self.blue)

    @property
    def relit(self) -> Shade:
        return _shade(self.relit_red, self.relit_green, self.relit_blue)


def _shade(red: float, green: float, blue: float) -> Shade:
    hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
    return Shade(hue * 360, saturation, brightness)


def body_colours(pixels: Pixels, dice: Sequence[Die]) -> list[Colour]:
    if not dice:
        return []
    centres = np.array([(die.x, die.y) for die in dice], np.float32)[:, None]
    sizes = np.array([die.size for die in dice], np.float32)[:, None, None]
    bodies = _commonest(_sample(pixels, centres + DISC * sizes))
    points = SCENE * np.array(pixels.shape[1::-1], np.float32)
    beside_dice = (np.square(points - centres).sum(axis=2) > np.square(sizes[..., 0])).all(axis=0)
    white, tint_known = _lamp(_sample(pixels, points) * beside_dice[:, None] + 1)
    # Beside a dark tray, the brightest die shows the lamp's strength better than the tray does.
    white *= max(bodies.max() / white.max(), 1)
    rows = np.hstack([bodies, bodies * (STANDARD_WHITE / white)]).round().tolist()
    return [Colour._make([*row, float(tint_known)]) for row in rows]


def _sample(pixels: Pixels, points: Floats) -> Floats:
    height, width = pixels.shape[:2]
    columns, rows = np.moveaxis(points.astype(np.intp), -1, 0)
    return np.asarray(pixels[rows.clip(0, height - 1), columns.clip(0, width - 1)], np.float32)


def _commonest(faces: Floats) -> Floats:
    """The mean of the half of each face that is nearest its median, which leaves out pips and glare."""
    half = faces.shape[1] // 2
    median = np.partition(faces, half, axis=1)[:, half : half + 1]
    nearest = np.argpartition(np.abs(faces - median).sum(axis=2), half, axis=1)[:, :half]
    bodies: Floats = np.take_along_axis(faces, nearest[..., None], axis=1).mean(axis=1)
    return bodies


def _lamp(scene: Floats) -> tuple[Floats, bool]:
    """What white would look like here, by the scene's brightest tenth, and whether its tint is known."""
    tenth = len(scene) // 10
    brightest = scene[np.argpartition(scene.sum(axis=1), -tenth)[-tenth:]]
    white: Floats = np.sort(brightest, axis=0)[tenth // 2]
    blue, green, red = np.log(white)
    lamp_like = (
        COOLEST_LAMP < red - blue < WARMEST_LAMP and abs(green - (red + blue) / 2) < STRONGEST_GREEN_CAST
    )
    if lamp_like and white.max() > STANDARD_WHITE / 3:
        return white, True
    return np.full(3, white.max(), np.float32), False


def distances(colours: Sequence[Colour], others: Sequence[Colour]) -> Floats:
    """From each colour to each other one: as seen or relit, whichever is nearer. Below 1 they look alike."""
    gaps = _coordinates(colours)[:, None] - _coordinates(others)[None]
    nearer: Floats = np.linalg.norm(gaps, axis=-1).min(axis=-1)
    return nearer


def _coordinates(colours: Sequence[Colour]) -> Floats:
    """Hue counts most and lightness least, since shadow and glare change lightness."""
    blue, green, red = np.array(colours, np.float32)[:, :6].reshape(-1, 2, 3).transpose(2, 0, 1)
    brightest = np.maximum(np.maximum(blue, green), red) + 15  # the offset hides a black die's noisy hue
    axes = [(red - green) / brightest * 2.8, (green - blue) / brightest * 4.7, np.log(brightest) * 1.4]
    return np.stack(axes, axis=-1)
