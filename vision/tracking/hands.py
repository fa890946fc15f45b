"""Tells hands from dice without knowing what either looks like: a hand is joined to the picture's rim."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.view import Scale, View, square

# In die edges.
GAP = 0.4  # breaks in an outline up to this long are bridged
SHORTEST_ARM = 3.0
SMALLEST_ARM_AREA = 5.0
SHORTEST_FINGER = 2.0


@dataclass(frozen=True)
class Intrusion:
    """Masks of what reaches in from outside."""

    shade: Pixels  # hands together with their shadows
    hand: Pixels  # the part of that which has sharp outlines, filled in
    ghostly: bool = False  # the backdrop shows a hand that has since gone

    @classmethod
    def none(cls, view: View) -> "Intrusion":
        blank = np.zeros_like(view.tone)
        return cls(blank, blank)

    def joined(self, other: "Intrusion") -> "Intrusion":
        return Intrusion(self.shade | other.shade, self.hand | other.hand)


def find_intrusion(view: View, backdrop: View, scale: Scale, moving: Pixels) -> Intrusion:
    edge = scale.edge
    changes = scale.trimmed(view.changes(backdrop, scale.threshold))
    sharp = cv2.morphologyEx(changes, cv2.MORPH_CLOSE, square(min(max(GAP * edge, 5), 9)))
    shade, hand, ghostly = np.zeros_like(sharp), np.zeros_like(sharp), False
    for outline in outlines(sharp | scale.trimmed(view.shades(backdrop, scale.threshold))):
        if (
            # An arm may cross something of its own tone on the way in.
            scale.reaches_rim(outline, sharp, slack=0.12 * _length(outline))
            and _length(outline) > SHORTEST_ARM * edge
            and cv2.contourArea(outline) > SMALLEST_ARM_AREA * edge**2
        ):
            cv2.drawContours(shade, [outline], 0, (255,), -1)
    for outline in outlines(sharp & shade):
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
    return Intrusion(shade, cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(2 * edge)) & shade, ghostly)


def outlines(mask: Pixels) -> list[Pixels]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _length(outline: Pixels) -> int:
    return max(cv2.boundingRect(outline)[2:])


def _is_ghost(outline: Pixels, view: View, backdrop: View, moving: Pixels) -> bool:
    """A ghost keeps still, and its outline is in the backdrop instead of the view."""
    area = cv2.drawContours(np.zeros_like(view.tone), [outline], 0, (255,), -1)
    if cv2.mean(moving, area)[0] > 0.1:
        return False
    band = cv2.morphologyEx(area, cv2.MORPH_GRADIENT, square(9))
    return cv2.mean(backdrop.contrast, band)[0] > 1.5 * cv2.mean(view.contrast, band)[0]
