"""Tells hands from dice without knowing what either looks like: a hand is joined to the picture's rim."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.view import Patch, Scale, View, square

# In die edges.
GAP = 0.4  # breaks in an outline up to this long are bridged
SHORTEST_ARM = 3.0
SMALLEST_ARM_AREA = 5.0
LARGEST_BUNCH_AREA = 22.0
WIDEST_CHAIN = 2.5  # of dice that lie in a row
SHORTEST_FINGER = 2.0

BARE = 0.03  # the share of new edges below which a place holds nothing; a hand has its outline

Box = tuple[slice, slice]


@dataclass(frozen=True)
class Intrusion:
    """Masks of what reaches in from outside."""

    shade: Pixels  # hands together with their shadows
    hand: Pixels  # the part of that which has sharp outlines, filled in
    settled: tuple[Box, ...] = ()  # dice that have come or gone, which belong in the backdrop
    ghostly: bool = False  # the backdrop shows a hand that has since gone

    @classmethod
    def none(cls, view: View) -> "Intrusion":
        blank = np.zeros_like(view.tone)
        return cls(blank, blank)

    def is_large(self, edge: float) -> bool:
        return cv2.countNonZero(self.hand) > LARGEST_BUNCH_AREA / 2 * edge**2

    def is_only(self, dice: Sequence[Patch], view: View, backdrop: View, scale: Scale) -> bool:
        """Whether what passed for a hand is just these dice, and the bare places of dice that have gone."""
        if not cv2.countNonZero(self.hand):
            return False
        rest = self.hand.copy()
        for die in dice:
            die.of(rest, 2.4)[:] = 0
        left = cv2.countNonZero(rest)
        new_edges = cv2.subtract(view.contrast, backdrop.contrast)[rest > 0] > scale.threshold
        return left < 0.1 * cv2.countNonZero(self.hand) or int(new_edges.sum()) < BARE * left

    def joined(self, other: "Intrusion") -> "Intrusion":
        return Intrusion(self.shade | other.shade, self.hand | other.hand)


def find_intrusion(view: View, backdrop: View, scale: Scale, moving: Pixels) -> Intrusion:
    edge = scale.edge
    changes = scale.trimmed(view.changes(backdrop, scale.threshold))
    sharp = cv2.morphologyEx(changes, cv2.MORPH_CLOSE, square(min(max(GAP * edge, 5), 9)))
    shade, hand, ghostly = np.zeros_like(sharp), np.zeros_like(sharp), False
    settled = []
    for outline in outlines(sharp | scale.trimmed(view.shades(backdrop, scale.threshold))):
        if _is_arm(outline, sharp, scale):
            cv2.drawContours(shade, [outline], 0, (255,), -1)
        elif _length(outline) > edge / 2 and _has_settled(box := box_of(outline), sharp, moving):
            settled.append(box)
    for outline in outlines(cv2.bitwise_and(sharp, shade)):
        if (
            _length(outline)
            <= (SHORTEST_FINGER if scale.reaches_rim(outline, sharp) else SHORTEST_ARM) * edge
        ):
            continue
        if _is_ghost(outline, view, backdrop, moving):
            ghostly = True
        else:
            cv2.drawContours(hand, [outline], 0, (255,), -1)
    # An arm's outline is open where it leaves the picture, and between the fingers.
    hand = cv2.bitwise_and(cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(2 * edge)), shade)
    settled = [box for box in settled if not cv2.countNonZero(shade[box])]
    return Intrusion(shade, hand, tuple(settled), ghostly)


def outlines(mask: Pixels) -> list[Pixels]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def box_of(outline: Pixels) -> Box:
    left, top, width, height = cv2.boundingRect(outline)
    return slice(top, top + height), slice(left, left + width)


def _length(outline: Pixels) -> int:
    return max(cv2.boundingRect(outline)[2:])


def _is_arm(outline: Pixels, picture: Pixels, scale: Scale) -> bool:
    length, area = _length(outline) / scale.edge, cv2.contourArea(outline) / scale.edge**2
    # An arm may cross something of its own tone on the way in, but a bunch of dice gets no such allowance.
    slack = 0.12 * length * scale.edge if area > max(LARGEST_BUNCH_AREA, WIDEST_CHAIN * length) else 0
    return length > SHORTEST_ARM and area > SMALLEST_ARM_AREA and scale.reaches_rim(outline, picture, slack)


def _has_settled(box: Box, sharp: Pixels, moving: Pixels) -> bool:
    """A piece of a soft shadow must not be taken for a die: in the backdrop it would leave a seam."""
    return not cv2.countNonZero(moving[box]) and cv2.countNonZero(sharp[box]) > 0.25 * sharp[box].size


def _is_ghost(outline: Pixels, view: View, backdrop: View, moving: Pixels) -> bool:
    """A ghost keeps still, and its outline is in the backdrop instead of the view."""
    area = cv2.drawContours(np.zeros_like(view.tone), [outline], 0, (255,), -1)
    if cv2.mean(moving, area)[0] > 0.1:
        return False
    band = cv2.morphologyEx(area, cv2.MORPH_GRADIENT, square(9))
    return cv2.mean(backdrop.contrast, band)[0] > 1.5 * cv2.mean(view.contrast, band)[0]
