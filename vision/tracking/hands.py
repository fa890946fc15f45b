"""Tells hands from dice without knowing what either looks like: a hand is joined to the picture's rim."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.view import NEIGHBOURS, View, square

# In die edges.
GAP = 0.4  # breaks in an outline up to this long are bridged
SHORTEST_ARM = 3.0
SMALLEST_ARM_AREA = 5.0
SHORTEST_FINGER = 2.0

RIM = 3  # pixels


@dataclass(frozen=True)
class Intrusion:
    """Masks of what reaches in from outside."""

    shade: Pixels  # hands together with their shadows
    hand: Pixels  # the part of that which has sharp outlines, filled in
    ghost: Pixels  # where the backdrop shows a hand that has since gone

    @classmethod
    def none(cls, view: View) -> "Intrusion":
        blank = np.zeros_like(view.tone)
        return cls(blank, blank, blank)


def find_intrusion(view: View, backdrop: View, threshold: float, edge: float, rim: float) -> Intrusion:
    """`edge` is a die's, and `rim` is the width of the picture's, in pixels."""
    bridge = square(min(max(GAP * edge, 3), 9))
    sharp = cv2.morphologyEx(view.changes(backdrop, threshold), cv2.MORPH_CLOSE, bridge)
    shade, hand, ghost = (np.zeros_like(sharp) for _ in range(3))
    for outline in outlines(sharp | view.shades(backdrop, threshold)):
        if (
            reaches_rim(outline, sharp, rim)
            and length(outline) > SHORTEST_ARM * edge
            and cv2.contourArea(outline) > SMALLEST_ARM_AREA * edge**2
        ):
            cv2.drawContours(ghost if _is_ghost(outline, view, backdrop) else shade, [outline], 0, (255,), -1)
    for outline in outlines(sharp & shade):
        if length(outline) > (SHORTEST_FINGER if reaches_rim(outline, sharp, rim) else SHORTEST_ARM) * edge:
            cv2.drawContours(hand, [outline], 0, (255,), -1)
    # An arm's outline is open where it leaves the picture, and between the fingers.
    return Intrusion(shade, cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(2 * edge)) & shade, ghost)


def outlines(mask: Pixels) -> list[Pixels]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def length(outline: Pixels) -> int:
    return max(cv2.boundingRect(outline)[2:])


def reaches_rim(outline: Pixels, picture: Pixels, rim: float) -> bool:
    left, top, width, height = cv2.boundingRect(outline)
    return min(left, top, picture.shape[1] - left - width, picture.shape[0] - top - height) <= rim


def _is_ghost(outline: Pixels, view: View, backdrop: View) -> bool:
    """A thing's outline is in the picture that holds the thing."""
    line = np.zeros_like(view.tone)
    cv2.drawContours(line, [outline], 0, (255,), 1)
    band = cv2.dilate(line, NEIGHBOURS, iterations=4)
    return cv2.mean(backdrop.contrast, band)[0] > 1.5 * cv2.mean(view.contrast, band)[0]
