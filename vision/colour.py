"""The colour of a die's body, as seen and with the lamp's own tint and strength taken out."""

import colorsys
import math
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
MOST_HIDDEN_WARMTH = 0.27  # beyond what the highlights show
GREEN_PER_WARMTH = 0.38  # of the blue that a warmer lamp loses
UNRELIT_HANDICAP = 0.45

SCENE_SIDE = 24  # samples
CHANNELS = np.ones(3, np.float32)  # a product with this sums them, faster than `sum` does
_ACROSS = np.linspace(-0.56, 0.56, 13)  # in edges
# However the die is turned, little of this disc is off it. A smaller one would be half pips on a six.
DISC = np.array([(x, y) for y in _ACROSS for x in _ACROSS if math.hypot(x, y) <= 0.57], np.float32).T
# A light die's rim takes on the colour of the table, so it outvotes the pips but counts for little else.
LIGHT = 120
RIM_FADED = np.where(np.hypot(*DISC) < 0.45, 1, 0.05).astype(np.float32)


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

    @property
    def half_relit(self) -> Shade:
        """As it would be if only half of the lamp's tint were the lamp's."""
        blue, green, red, relit_blue, relit_green, relit_red, _ = self
        hue, saturation, _ = _shade(
            (red * relit_red) ** 0.5, (green * relit_green) ** 0.5, (blue * relit_blue) ** 0.5
        )
        return Shade(hue, saturation, max(relit_blue, relit_green, relit_red))


def _shade(red: float, green: float, blue: float) -> Shade:
    hue, saturation, brightness = colorsys.rgb_to_hsv(red, green, blue)
    return Shade(hue * 360, saturation, brightness)


def body_colours(pixels: Pixels, dice: Sequence[Die]) -> list[Colour]:
    if not dice:
        return []
    bodies = _commonest(_faces(pixels, dice)).tolist()
    white, tint_known = _lamp(_scene(pixels, dice))
    # Beside a dark tray, the brightest die shows the lamp's strength better than the tray does.
    strength = max(max(map(max, bodies)) / max(white), 1)
    to_blue, to_green, to_red = (STANDARD_WHITE / strength / channel for channel in white)
    return [
        Colour(*map(round, (blue, green, red, blue * to_blue, green * to_green, red * to_red, tint_known)))
        for blue, green, red in bodies
    ]


def _faces(pixels: Pixels, dice: Sequence[Die]) -> Floats:
    places = np.array([(die.x, die.y, die.size) for die in dice], np.float32)[..., None]
    points = (places[:, :2] + DISC * places[:, 2:]).astype(np.intp)
    height, width = pixels.shape[:2]
    indices = np.ravel_multi_index((points[:, 1], points[:, 0]), (height, width), mode="clip")
    return pixels.reshape(-1, 3).take(indices, axis=0).astype(np.float32)


def _scene(pixels: Pixels, dice: Sequence[Die]) -> Floats:
    """An even sample of the picture, with the dice blacked out."""
    down, across = (max(side // SCENE_SIDE, 1) for side in pixels.shape[:2])
    scene = pixels[down // 2 :: down, across // 2 :: across].astype(np.float32)
    for die in dice:
        top, bottom = round((die.y - die.size) / down), round((die.y + die.size) / down)
        left, right = round((die.x - die.size) / across), round((die.x + die.size) / across)
        scene[max(top, 0) : bottom, max(left, 0) : right] = 0
    return scene.reshape(-1, 3)


def _commonest(faces: Floats) -> Floats:
    """The mean of the half of each face that is nearest its median, which leaves out pips and glare."""
    median = _median(faces)
    gaps = np.abs(faces - median) @ CHANNELS
    near = ((gaps <= _median(gaps)) * np.maximum(RIM_FADED, median[..., 1] < LIGHT))[:, None]
    bodies: Floats = (near @ faces)[:, 0] / near.sum(axis=2)
    return bodies


def _median(rows: Floats) -> Floats:
    return np.sort(rows, axis=1)[:, rows.shape[1] // 2, None]


def _lamp(scene: Floats) -> tuple[list[float], bool]:
    """What white would look like here, by the scene's brightest tenth, and whether its tint is known."""
    order, tenth, half = (scene @ CHANNELS).argsort(), max(len(scene) // 10, 1), len(scene) // 2
    tenths = scene.take((order[-tenth:], order[half : half + tenth]), axis=0)
    [(blue, green, red)], [(mid_blue, _, mid_red)] = (_median(tenths) + 1).tolist()
    warmth, strength = math.log(red / blue), max(blue, green, red)
    green_cast = math.log(green / math.sqrt(red * blue))
    lamp_like = COOLEST_LAMP < warmth < WARMEST_LAMP and abs(green_cast) < STRONGEST_GREEN_CAST
    if not lamp_like or strength < STANDARD_WHITE / 3:
        return [strength] * 3, False
    # Cameras drain the colour from highlights, and a flash or a window makes them, so the lamp on the dice is
    # often as warm as the mid-tones. But beside a true white, warm mid-tones are only wood.
    hidden = max(min(math.log(mid_red / mid_blue) - warmth, 3 * warmth, MOST_HIDDEN_WARMTH), 0)
    return [blue * math.exp(-hidden), green * math.exp(-GREEN_PER_WARMTH * hidden), red], True


def distances(colours: Sequence[Colour], others: Sequence[Colour]) -> Floats:
    """From each colour to each other one: as seen or relit, whichever is nearer. Below 1 they look alike."""
    rows, count = np.array([*colours, *others], np.float32), len(colours)
    places, known = _coordinates(rows[:, :6]), rows[:, 6]
    gaps = np.linalg.norm(places[:count, None] - places[count:], axis=-1)
    # Black under a warm lamp looks like bronze under a white one, so where both lamps are known, they count.
    nearer: Floats = np.minimum(
        gaps[..., 0] + UNRELIT_HANDICAP * np.outer(known[:count], known[count:]), gaps[..., 1]
    )
    return nearer


def _coordinates(rows: Floats) -> Floats:
    """Hue counts most and lightness least, since shadow and glare change lightness."""
    blue, green, red = rows.reshape(-1, 2, 3).transpose(2, 0, 1)
    brightest = np.maximum(np.maximum(blue, green), red) + 12  # the offset hides a black die's noisy hue
    redness, yellowness = (red - green) / brightest * 3.6, (green - blue) / brightest * 5.8
    # Glare and pips thin a colour out, so the step from grey to some colour counts more than the next one.
    squeeze = np.sqrt(1 + 0.2 * np.hypot(redness, yellowness))
    return np.stack([redness / squeeze, yellowness / squeeze, np.log(brightest) * 1.2], axis=-1)
