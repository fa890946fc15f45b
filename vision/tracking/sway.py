"""How the camera is moving: the shake to undo in each view, and how much tremor to forgive."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.blurs import find_blurs
from vision.tracking.hands import Intrusion
from vision.tracking.steadying import STILL, Steadier, drift, steadied, to_camera
from vision.tracking.view import FEWEST_PIXELS, Patch, Scale, View

SHAKING, WIDEST_MARGIN = 1.5, 16  # pixels
HALF_LIFE = 2.0  # seconds


class Attempt(NamedTuple):
    shake: Pixels
    view: View
    moving: Pixels
    pixels: int  # that move, apart from a hand's


class Sway:
    def __init__(self, backdrop: View) -> None:
        self.jolted_at = -np.inf  # when the camera last jumped far more than it had been doing
        self.jump = 0.0  # how far it has lately jumped between frames
        self._shake = STILL
        self._steadier = Steadier(backdrop)

    @property
    def is_shaking(self) -> bool:
        return self.jump > SHAKING

    @property
    def is_adrift(self) -> bool:
        """The camera has moved so far that the steadied view loses too much of its picture."""
        return self._shifted > WIDEST_MARGIN

    @property
    def margin(self) -> int:
        return min(round(max(self.jump, self._shifted)), WIDEST_MARGIN)

    @property
    def _shifted(self) -> float:
        return float(np.abs(self._shake).max())

    def anchor(self, backdrop: View) -> None:
        self._steadier = Steadier(backdrop)

    def fade(self, seconds: float) -> None:
        self.jump *= 0.5 ** (seconds / HALF_LIFE)

    def undone(self, shaken: View) -> View:
        return steadied(shaken, self._shake, shaken)

    def place(self, patch: Patch, shape: tuple[int, ...]) -> Patch:
        """Where a part of the camera's latest frame lies in the steadied view."""
        x, y = cv2.invertAffineTransform(to_camera(self._shake, shape)) @ (patch.x, patch.y, 1)
        return Patch(float(x), float(y), patch.edge)

    def follow(
        self, shaken: View, earlier: View, backdrop: View, intrusion: Intrusion, scale: Scale
    ) -> tuple[View, Pixels]:
        """The view with its shake undone, and what still moves in it."""
        hand = intrusion.hand

        def tried(shake: Pixels) -> Attempt:
            view = steadied(shaken, shake, backdrop)
            moving = replace(scale, margin=self.margin).changes(view, earlier)
            return Attempt(shake, view, moving, cv2.countNonZero(cv2.subtract(moving, hand)))

        steadier, best = self._steadier, tried(self._shake)
        # What seems to be a hand may be the tray's own edges, out of place.
        suspect = best.pixels >= FEWEST_PIXELS or cv2.countNonZero(hand)
        if suspect and (shake := steadier.fit(shaken, self._shake)) is not None:
            self._note(shake, shaken.seconds)
            fitted = tried(shake)
            if fitted.pixels <= 1.2 * best.pixels or steadier.insists(shaken, shake, best.shake):
                best = fitted
        if best.pixels >= FEWEST_PIXELS and (self.is_shaking or steadier.is_lost(shaken, best.shake)):
            # A plain floor has too few landmarks, but dice that all move alike are lying still.
            blurs = find_blurs(best.moving, best.view, earlier, intrusion, scale)
            places = [blur.patch for blur in blurs if not blur.on_hand]
            if len(places) >= (1 if self.is_shaking else 3):
                drifted = tried(best.shake + drift(earlier, best.view, places))
                calmer = drifted.pixels < 0.6 * best.pixels
                if calmer and not steadier.insists(shaken, best.shake, drifted.shake):
                    self._note(drifted.shake, shaken.seconds)
                    best = drifted
        self._shake = best.shake
        return best.view, best.moving

    def _note(self, shake: Pixels, seconds: float) -> None:
        jump = 1.5 * float(np.abs(shake - self._shake).max()) + 1
        if jump > max(1.5 * self.jump, SHAKING):
            self.jolted_at = seconds
        self.jump = max(self.jump, jump)
