"""Undoes camera shake by fitting each view to the strongest edges of the backdrop."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.view import Patch, View, quantile

CELL = 10  # one landmark for each square of this many pixels, so that no single object outvotes the rest
FAINTEST_SLOPE = 1.0
FEWEST_LANDMARKS = 12
BLURS = (4.0, 1.5, 0.0)  # from coarse, which catches a jolt, to fine
STEPS = 4
CLOSE_FIT, GOOD_FIT, WORST_FIT = 0.15, 0.3, 0.65
RELUCTANCE = np.array([0, 0, 1, 1.0])  # to turn and zoom, which a single straight edge leaves open
STILL = np.zeros(4)


class Steadier:
    """A shake is (right, down, turn, zoom), the last two in pixels at the picture's rim."""

    def __init__(self, backdrop: View) -> None:
        self._backdrop = backdrop

    @property
    def is_blind(self) -> bool:
        return len(self._levels[-1].values) < FEWEST_LANDMARKS

    def fit(self, view: View, shake: Pixels) -> Pixels | None:
        """The shake of a view as it came from the camera, if one fits clearly better than that given."""
        finest = self._levels[-1]
        if self.is_blind or (before := finest.misfit(view.detail, shake)) < CLOSE_FIT:
            return None
        fitted = finest.refine(view.detail, shake)
        if finest.misfit(view.detail, fitted) > GOOD_FIT:
            coarse = shake
            for level in self._levels:
                coarse = level.refine(_softened(view, level.blur), coarse)
            fitted = min(fitted, coarse, key=lambda each: finest.misfit(view.detail, each))
        better = finest.misfit(view.detail, fitted) < min(before - 0.02, WORST_FIT)
        return fitted if better else None

    def is_lost(self, view: View, shake: Pixels) -> bool:
        return self.is_blind or self._levels[-1].misfit(view.detail, shake) > GOOD_FIT

    def insists(self, view: View, shake: Pixels, rival: Pixels) -> bool:
        """Whether the landmarks fit this shake clearly better than its rival."""
        if self.is_blind:
            return False
        misfit = self._levels[-1].misfit
        return misfit(view.detail, shake) < min(WORST_FIT, misfit(view.detail, rival) - CLOSE_FIT)

    @cached_property
    def _levels(self) -> list["_Landmarks"]:
        return [_Landmarks(self._backdrop, blur) for blur in BLURS]


def drift(earlier: View, view: View, places: Sequence[Patch]) -> Pixels:
    """The shake by which most of these places have moved."""
    before = np.array([(place.x, place.y) for place in places], np.float32)
    after = cv2.calcOpticalFlowPyrLK(earlier.detail, view.detail, before, before.copy(), maxLevel=1)[0]
    return np.array([*np.median(after - before, axis=0), 0, 0])


def to_camera(shake: Pixels, shape: tuple[int, ...]) -> Pixels:
    """The affine map from the steadied view to the camera's."""
    turn, zoom = shake[2:] / (max(shape) / 2)
    linear = np.array([[1 + zoom, -turn], [turn, 1 + zoom]])
    centre = np.array(shape[::-1]) / 2
    return np.column_stack([linear, centre - linear @ centre + shake[:2]])


def steadied(view: View, shake: Pixels, backdrop: View) -> View:
    """What has been shaken out of sight is filled in from the backdrop."""
    if not shake.any():
        return view
    shape = view.tone.shape
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    tone = backdrop.tone.copy()
    cv2.warpAffine(view.tone, to_camera(shake, shape), shape[::-1], tone, flags, cv2.BORDER_TRANSPARENT)
    return View(view.seconds, tone)


class _Landmarks:
    def __init__(self, backdrop: View, blur: float) -> None:
        self.blur = blur
        picture = _softened(backdrop, blur).astype(np.float32)
        across, down = (cv2.Sobel(picture, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
        slope = np.sqrt(across * across + down * down)  # cv2.magnitude rounds differently from call to call
        y, x = _peaks(slope)
        strong = slope[y, x] > max(FAINTEST_SLOPE / (1 + blur), 0.2 * quantile(slope[y, x], 0.95))
        y, x = y[strong], x[strong]
        self.points = np.stack([x, y, np.ones_like(x)])
        self.values, self.slopes = picture[y, x], slope[y, x]
        u, v = (self.points[:2].T - np.array(picture.shape[::-1]) / 2).T / (max(picture.shape) / 2)
        right, below = across[y, x] / self.slopes, down[y, x] / self.slopes
        self.pulls = np.stack([right, below, below * u - right * v, right * u + below * v])

    def misfit(self, picture: Pixels, shake: Pixels) -> float:
        """From 0, with every landmark in its place, to 1, with none within a pixel of it."""
        return float(np.minimum(np.abs(self._offsets(picture, shake)), 1).mean())

    def refine(self, picture: Pixels, shake: Pixels) -> Pixels:
        """Gauss-Newton steps, in which landmarks that a hand or a die has covered count for little."""
        if len(self.values) < FEWEST_LANDMARKS:
            return shake
        for _ in range(STEPS):
            offsets = self._offsets(picture, shake)
            spread = max(1.5 * quantile(np.abs(offsets), 0.5), 0.1)
            weighted = self.pulls / (1 + (offsets / spread) ** 2) ** 2
            stiffness = weighted @ self.pulls.T + np.diag(RELUCTANCE + 0.5)
            shake = shake - np.linalg.solve(stiffness, weighted @ offsets + RELUCTANCE * shake)
        return shake

    def _offsets(self, picture: Pixels, shake: Pixels) -> Pixels:
        """How far each landmark lies from its place, in pixels across its edge."""
        x, y = (to_camera(shake, picture.shape) @ self.points).astype(np.float32)[:, None]
        found = cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray((found[0] - self.values) / self.slopes)


def _softened(view: View, blur: float) -> Pixels:
    if not blur:
        return view.detail
    narrow, wide = (int(blur * 2.5) | 1,) * 2, (int(blur * 10) | 1,) * 2
    smooth = cv2.blur(cv2.blur(view.tone, narrow), narrow)
    return cv2.addWeighted(smooth, 2, cv2.blur(smooth, wide), -2, 128)


def _peaks(slope: Pixels) -> tuple[Pixels, Pixels]:
    """The steepest pixel of each cell, away from the rim."""
    rim = CELL // 2
    rows, columns = (max(side // CELL - 1, 1) for side in slope.shape)
    cells = slope[rim : rim + rows * CELL, rim : rim + columns * CELL].reshape(rows, CELL, columns, CELL)
    best = cells.swapaxes(1, 2).reshape(rows * columns, -1).argmax(axis=1)
    row, column = np.divmod(np.arange(rows * columns), columns)
    return rim + row * CELL + best // CELL, rim + column * CELL + best % CELL
