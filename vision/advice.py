"""Plain advice on a camera's picture, and whether the camera has been moved."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from vision.die import Die
from vision.frame import Outline, Pixels
from vision.tracking.view import Patch, outline_mask, square

WORKING_SIDE = 640
MIDDLE = ((0.3, 0.2), (0.7, 0.2), (0.7, 0.8), (0.3, 0.8))  # surely tray, even before it is outlined
DARKEST = 30  # the picture's brightest parts, of 255; the tray itself may be black
WHITE = 250
HALO = 140
MOST_WHITE = 0.4  # shares of the tray
MOST_GLARE = 0.004
MOST_UNEVEN = 4.0  # the bright end of the tray over the dark end
FAINTEST_EDGE = 24
SOFTEST = 0.55  # the share of an edge's contrast that lies in its middle; 1 is perfectly sharp
SMALLEST_DIE = 0.025  # of the picture's long side

LANDMARK_SIZE = (64, 48)
FURTHEST_SHIFT = 1.2  # in the landmark's pixels: about 2% of the picture's width


@dataclass(frozen=True)
class Advice:
    subject: Literal["light", "glare", "focus"]
    text: str


def advise(picture: Pixels, outline: Outline | None = None, dice: Sequence[Die] = ()) -> list[Advice]:
    """What to mend; nothing if all is well. Focus is judged at the dice, or else at the sharpest edges."""
    scale = min(1.0, WORKING_SIDE / max(picture.shape))
    grey = cv2.resize(_grey(picture), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    patches = [Patch(die.x * scale, die.y * scale, die.size * scale) for die in dice]
    tray = outline_mask(outline or MIDDLE, grey.shape)
    floor = tray.copy()
    for patch in patches:
        patch.of(floor, 1.8)[:] = 0
    if not floor.any():
        floor = tray
    if np.quantile(grey, 0.998) < DARKEST:
        return [Advice("light", "The tray is too dark. Switch the lamp on, or bring more light.")]
    if np.mean(grey[floor > 0] >= WHITE) > MOST_WHITE:
        return [Advice("light", "The picture is washed out. Dim the light, or line the tray with dark felt.")]
    found = (_unevenness(grey, floor), _glare(grey, floor), _focus(grey, patches))
    return [advice for advice in found if advice]


def landmark(picture: Pixels) -> str:
    """The coarse edges of the view, as a short text to store."""
    return base64.b64encode(_edges(picture).tobytes()).decode()


def has_shifted(landmark: str, picture: Pixels) -> bool:
    """Dice, a hand or another light add edges or hide a few; a moved camera takes most of them elsewhere."""
    before = (
        np.frombuffer(base64.b64decode(landmark), np.int8).reshape(LANDMARK_SIZE[::-1]).astype(np.float32)
    )
    now = _edges(picture).astype(np.float32)
    if min(before.std(), now.std()) < 1:
        return False  # a bare or a dark view gives nothing to go by
    reach = 8
    best_possible = np.linalg.norm(before) * np.linalg.norm(now)
    fits = cv2.matchTemplate(np.pad(now, reach), before, cv2.TM_CCORR) / best_possible
    distance = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1])
    in_place = fits[distance <= FURTHEST_SHIFT].max()
    return bool(in_place < 0.2 or fits.max() > 1.1 * in_place)


def _unevenness(grey: Pixels, floor: Pixels) -> Advice | None:
    dark, bright = np.quantile(grey[floor > 0], (0.25, 0.7))
    if bright > max(MOST_UNEVEN * dark, DARKEST):
        return Advice("light", "Part of the tray lies in deep shadow. Move the lamp, or what is in its way.")
    return None


def _glare(grey: Pixels, floor: Pixels) -> Advice | None:
    # A reflection fades out softly, where a white die has pips and edges close by.
    core = (grey >= WHITE) & (cv2.erode(grey, square(17)) > HALO)
    if np.mean(core[floor > 0]) > MOST_GLARE:
        return Advice("glare", "A light is mirrored in the tray. Move it aside, or line the tray with felt.")
    return None


def _focus(grey: Pixels, dice: Sequence[Patch]) -> Advice | None:
    if dice and max(patch.edge for patch in dice) < SMALLEST_DIE * max(grey.shape):
        return Advice("focus", "The dice look very small. Bring the camera closer to the tray.")
    # A die is judged at about the size at which it is read, so that a near one is not held to more.
    parts = [cv2.resize(die.of(grey, 1.5), (48, 48), interpolation=cv2.INTER_AREA) for die in dice]
    sharpness = [each for part in parts or [grey] if (each := _sharpness(part)) is not None]
    if sharpness and max(sharpness) < SOFTEST:
        return Advice("focus", "The picture is blurred. Wipe the lens, then focus it or raise the camera.")
    return None


def _sharpness(grey: Pixels) -> float | None:
    narrow, wide = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(n)) for n in (3, 9))
    if wide.max() < FAINTEST_EDGE:
        return None
    strong = wide >= 0.6 * np.quantile(wide, 0.999)
    return float(np.quantile(narrow[strong] / np.maximum(wide[strong], 1), 0.9))


def _edges(picture: Pixels) -> Pixels:
    """Clipped, so that a few white dice weigh no more than the tray's dim wall."""
    step = max(1, min(picture.shape[:2]) // 240)
    grey = cv2.resize(_grey(picture[::step, ::step]), LANDMARK_SIZE, interpolation=cv2.INTER_AREA)
    tone = np.log(grey.astype(np.float32) + 4)
    detail = cv2.GaussianBlur(tone, (0, 0), 0.7) - cv2.GaussianBlur(tone, (0, 0), 2)
    return np.asarray(np.clip(detail * 400, -30, 30), np.int8)


def _grey(picture: Pixels) -> Pixels:
    return picture if picture.ndim == 2 else cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
