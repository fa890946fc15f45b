"""Follows the small frames: what moves, whether a hand holds it, and when each place last changed."""

from collections import deque

import cv2
import numpy as np

from vision.frame import Frame, Pixels
from vision.tracking.flights import Blur
from vision.tracking.hands import RIM, Intrusion, find_intrusion, outlines, reaches_rim
from vision.tracking.steadying import STILL, Steadier, steadied, to_camera
from vision.tracking.view import Patch, View, quantile, sample, square

STRIDE = 0.03  # seconds between the views compared, so that a fast camera does not make dice look slow
FAINTEST = 6  # the least change that counts, about 7% in brightness
NOISE_MARGIN = 4.0
FEWEST_PIXELS = 4
USUAL_EDGE = 0.05  # of the picture's long side, until a die has been read
WIDEST_BLUR = 7.0  # die edges; six dice in a bunch are no wider

# In seconds.
SEARCH_EVERY = 0.5
SETTLING = 0.2
STILLEST_HAND = 2.0
LONGEST_VISIT = 60.0

NEVER = -np.inf


class Watcher:
    def __init__(self, frame: Frame) -> None:
        self.view = View.of(frame.seconds, frame.small)
        self.edge = USUAL_EDGE * max(frame.small.shape)
        self.intrusion = Intrusion.none(self.view)
        self.moved_at = np.full(frame.small.shape, NEVER)
        self.handled_at = np.full(frame.small.shape, NEVER)
        self.stirred_at = frame.seconds  # when anything last moved
        self.shake = STILL
        self._recent = deque([self.view], maxlen=12)
        self._searched_at = frame.seconds
        self._noise = 0.0
        self._gain = 1.0
        self._grey = frame.small
        self._renew_backdrop()

    @property
    def threshold(self) -> float:
        return max(FAINTEST, NOISE_MARGIN * self._noise)

    def refresh_backdrop(self) -> None:
        """Take the present view as the one that holds no hand, if it seems to be so."""
        age, still_for = self.view.seconds - self.backdrop.seconds, self.view.seconds - self.stirred_at
        if age < SEARCH_EVERY:
            return
        hand = cv2.countNonZero(self.intrusion.hand) / self.view.tone.size
        # What fills half the picture and keeps still is a new light or a moved camera.
        if still_for >= (STILLEST_HAND if 0 < hand < 0.5 else SETTLING) or age > LONGEST_VISIT:
            self._renew_backdrop()

    def _renew_backdrop(self) -> None:
        self.backdrop = self.view
        self.intrusion = Intrusion.none(self.view)
        self._brightness = (sample(self._grey) + 1.0) * self._gain
        self._steadier = Steadier(self.view)

    def watch(self, frame: Frame) -> list[Blur]:
        self._grey = frame.small
        self._gain = quantile(self._brightness / (sample(frame.small) + 1.0), 0.5)
        earlier = self._view_before(frame.seconds - STRIDE)
        shaken = View.of(frame.seconds, frame.small, self._gain)
        self.view = steadied(shaken, self.shake, self.backdrop)
        moving = self._moving_since(earlier)
        if moving is not None and (shake := self._steadier.fit(shaken, self.shake)) is not self.shake:
            self.shake, self.view = shake, steadied(shaken, shake, self.backdrop)
            moving = self._moving_since(earlier)
        self._recent.append(self.view)
        self._measure_noise(earlier)
        if moving is None:
            # A hand can creep in or out too slowly to count as moving.
            if frame.seconds - self._searched_at >= SEARCH_EVERY:
                self._find_hands()
            return []
        self.stirred_at = frame.seconds
        self.moved_at[moving > 0] = frame.seconds
        before = self.intrusion
        self._find_hands()
        return self._blurs(moving, earlier, before)

    def _find_hands(self) -> None:
        self.intrusion = find_intrusion(self.view, self.backdrop, self.threshold, self.edge, self._rim)
        self._searched_at = self.view.seconds
        self.handled_at[self.intrusion.hand > 0] = self.view.seconds
        if cv2.countNonZero(self.intrusion.ghost):
            ghost = cv2.dilate(self.intrusion.ghost, square(5))
            self.backdrop = View(self.backdrop.seconds, np.where(ghost, self.view.tone, self.backdrop.tone))

    def _view_before(self, seconds: float) -> View:
        return next((view for view in reversed(self._recent) if view.seconds <= seconds), self._recent[0])

    def place(self, x: float, y: float, edge: float) -> Patch:
        """Where something in the latest small frame lies in the steadied view."""
        steady_x, steady_y = cv2.invertAffineTransform(to_camera(self.shake, self._grey.shape)) @ (x, y, 1)
        return Patch(float(steady_x), float(steady_y), edge)

    def _moving_since(self, earlier: View) -> Pixels | None:
        moving = self.view.changes(earlier, self.threshold)
        return moving if cv2.countNonZero(moving) >= FEWEST_PIXELS else None

    def _measure_noise(self, earlier: View) -> None:
        differences = np.sort(cv2.absdiff(sample(self.view.detail), sample(earlier.detail)), axis=None)
        # The mean of the quieter pixels, since a median of whole numbers is too coarse.
        noise = 2 * float(differences[: len(differences) * 3 // 4].mean())
        self._noise += (noise - self._noise) / min(len(self._recent) - 1, 10)

    def _blurs(self, moving: Pixels, earlier: View, before: Intrusion) -> list[Blur]:
        hand = cv2.dilate(self.intrusion.hand | before.hand, square(0.5 * self.edge))
        shade = self.intrusion.shade | before.shade | self.intrusion.ghost
        blurs = []
        for outline in outlines(cv2.dilate(moving, square(min(0.4 * self.edge, 9)))):
            left, top, width, height = cv2.boundingRect(outline)
            box = np.s_[top : top + height, left : left + width]
            pixels = cv2.countNonZero(moving[box])
            shaded = cv2.countNonZero(moving[box] & shade[box]) > 0
            if (
                pixels >= FEWEST_PIXELS
                and max(width, height) <= max(WIDEST_BLUR * self.edge, max(moving.shape) / 2)
                and cv2.countNonZero(moving[box] & hand[box]) <= 0.1 * pixels
                # The edge of a shadow barely passes the threshold; a die does so by far.
                and not (shaded and self._strength(earlier, box) < 2.5 * self.threshold)
            ):
                around = Patch(left + width / 2, top + height / 2, max(width, height) + 3 * self.edge)
                at_rim = reaches_rim(outline, moving, self._rim)
                blurs.append(Blur(left, top, width, height, shaded, at_rim, around.share(hand) > 0))
        return blurs

    def _strength(self, earlier: View, box: tuple[slice, slice]) -> float:
        return cv2.norm(self.view.detail[box], earlier.detail[box], cv2.NORM_INF)

    @property
    def _rim(self) -> float:
        return RIM + float(np.abs(self.shake).sum())
