"""Small frames in a form where light, soft shadows and slight shake make no difference."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.frame import Outline, Pixels

# On a logarithmic scale a shadow is a constant offset. The toe keeps noise in the dark from being magnified.
TOE = 24
LEVELS = np.arange(256)
DETAIL_SPAN = (9, 9)  # anything smoother than this many pixels is lighting
EDGE_SLACK = 0.25  # of the local contrast, which forgives a shift of half a pixel
SHADE = 14  # about 17% in brightness
FEWEST_PIXELS = 4  # in a change that counts
RIM = 4  # pixels
WITH_CORNERS = 1.4  # edges that a turned die spans
NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Patch:
    """A square of the steadied view."""

    x: float
    y: float
    edge: float

    def of(self, picture: Pixels, scale: float = 1.0) -> Pixels:
        """That part of a picture, grown by `scale`; at least one pixel, even off the picture's side."""
        reach = self.edge * scale / 2
        height, width = picture.shape
        top = min(max(round(self.y - reach), 0), height - 1)
        left = min(max(round(self.x - reach), 0), width - 1)
        return picture[top : max(round(self.y + reach), top) + 1, left : max(round(self.x + reach), left) + 1]

    def share(self, mask: Pixels, scale: float = 1.0) -> float:
        part = self.of(mask, scale)
        return cv2.countNonZero(part) / part.size

    def edges_from(self, other: "Patch") -> float:
        return float(np.hypot(self.x - other.x, self.y - other.y)) / self.edge


@dataclass(frozen=True)
class Scale:
    """What sizes and changes are measured against."""

    edge: float  # a die's, in pixels
    threshold: float  # the least change of tone that is not noise
    faint: float  # a lower threshold, which only what is as large as a hand can be trusted to pass
    margin: int  # pixels round the picture that shake keeps taking out of sight

    def trimmed(self, mask: Pixels) -> Pixels:
        height, width = mask.shape
        return cv2.rectangle(mask, (0, 0), (width - 1, height - 1), (0,), 2 * self.margin + 1)

    def changes(self, view: "View", earlier: "View") -> Pixels:
        return self.trimmed(view.changes(earlier, self.threshold))

    def reaches_rim(self, outline: Pixels, picture: Pixels, slack: float = 0.0) -> bool:
        left, top, width, height = cv2.boundingRect(outline)
        bottom, right = picture.shape[0] - top - height, picture.shape[1] - left - width
        return bool(min(left, top, right, bottom) <= self.margin + RIM + slack)


class View:
    def __init__(self, seconds: float, tone: Pixels) -> None:
        self.seconds = seconds
        self.tone = tone

    @classmethod
    def of(cls, seconds: float, grey: Pixels, gain: float = 1.0) -> "View":
        return cls(seconds, toned(cv2.GaussianBlur(grey, (3, 3), 0), gain))

    def repeated(self, seconds: float) -> "View":
        view = copy(self)  # with whatever has been worked out
        view.seconds = seconds
        return view

    @cached_property
    def light(self) -> Pixels:
        return cv2.blur(self.tone, DETAIL_SPAN)

    @cached_property
    def detail(self) -> Pixels:
        return cv2.addWeighted(self.tone, 1, self.light, -1, 128)

    @cached_property
    def contrast(self) -> Pixels:
        return cv2.morphologyEx(self.tone, cv2.MORPH_GRADIENT, NEIGHBOURS)

    def changes(self, other: "View", threshold: float) -> Pixels:
        """A mask of where an edge or a marking has come, gone or moved."""
        difference = cv2.absdiff(self.detail, other.detail)
        beyond_slack = cv2.addWeighted(difference, 1, cv2.min(self.contrast, other.contrast), -EDGE_SLACK, 0)
        return above(beyond_slack, threshold)

    def shades(self, other: "View", threshold: float) -> Pixels:
        """A mask of where it is lighter or darker, whether by a thing or by its shadow."""
        difference = cv2.absdiff(self.tone, other.tone)
        beyond_slack = cv2.addWeighted(difference, 1, cv2.min(self.contrast, other.contrast), -1, 0)
        return above(beyond_slack, max(SHADE, 1.5 * threshold))


def toned(grey: Pixels, gain: float) -> Pixels:
    return cv2.LUT(grey, np.minimum(100 * np.log1p(LEVELS * (gain / TOE)), 255).astype(np.uint8))


def outline_mask(outline: Outline | None, shape: tuple[int, ...]) -> Pixels:
    if not outline:
        return np.full(shape[:2], 255, np.uint8)
    corners = np.rint(np.multiply(outline, shape[1::-1])).astype(np.int32)
    return cv2.fillPoly(np.zeros(shape[:2], np.uint8), [corners], (255,))


def likeness(picture: Pixels, part: Pixels) -> float:
    """The best correlation of `part` with any place in the picture."""
    return best_match(picture, part)[0]


def best_match(picture: Pixels, part: Pixels) -> tuple[float, tuple[float, float]]:
    """The likeness, and how far right and down of the picture's middle it is found."""
    scores = cv2.matchTemplate(picture, part, cv2.TM_CCOEFF_NORMED)
    _, best, _, (x, y) = cv2.minMaxLoc(scores)
    return best, (x - (scores.shape[1] - 1) / 2, y - (scores.shape[0] - 1) / 2)


def above(picture: Pixels, threshold: float) -> Pixels:
    return cv2.threshold(picture, threshold, 255, cv2.THRESH_BINARY)[1]


def square(side: float) -> Pixels:
    return np.ones((int(side) | 1,) * 2, np.uint8)


def bridge(edge: float) -> Pixels:
    """The kernel that joins the pieces of a broken outline, for dice of this edge."""
    return square(min(max(0.4 * edge, 5), 9))


def sample(picture: Pixels) -> Pixels:
    """Enough pixels for a median."""
    return picture[4::9, 4::9].ravel()


def quantile(values: Pixels, share: float) -> float:
    """Ten times as quick as numpy's on so few values."""
    rank = int(len(values) * share)
    return float(np.partition(values, rank)[rank])
