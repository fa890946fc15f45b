"""Picks out, from all that moved between two views, what could be a die."""

import math
from dataclasses import dataclass, replace

import cv2

from vision.frame import Pixels
from vision.tracking.hands import Box, Intrusion, box_of, outlines
from vision.tracking.view import FEWEST_PIXELS, Patch, Scale, View, bridge, likeness, square

# In die edges.
WIDEST = 11.0  # a handful of dice in a row are no wider
WIDEST_ALONE = 2.5
THINNEST = 0.3  # anything thinner and longer than a die is the quivering of a fixed edge
BOLD_AREA = 0.12
BESIDE = 1.5

# In thresholds. The edge of a shadow barely passes one; a die does so by far.
BOLD = 2.0
BOLD_IN_SHADE = 4.0

SAME_MARKINGS, ONLY_SHIFTED = 0.6, 0.88  # correlations
TREMOR = 4  # pixels


@dataclass(frozen=True)
class Blur:
    """A box that changed between two frames."""

    left: int
    top: int
    width: int
    height: int
    bold: bool = True  # as only a die in full motion is; its last wobble is faint
    shaded: bool = False  # in a hand's shadow
    on_hand: bool = False
    beside_hand: bool = False
    at_rim: bool = False
    on_stub: bool = False
    from_rest: bool = False  # nothing had moved there just before

    @property
    def clear(self) -> bool:
        """Too far from any hand, seen or unseen, to be a piece of one."""
        return not (self.shaded or self.beside_hand or self.at_rim)

    @property
    def patch(self) -> Patch:
        return Patch(self.left + self.width / 2, self.top + self.height / 2, min(self.width, self.height) / 2)

    def after(self, moved: Pixels, moving: Pixels) -> "Blur":
        """With `from_rest` set, given what had `moved` shortly before it was `moving`."""
        box = slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)
        again = cv2.countNonZero(cv2.bitwise_and(moving[box], moved[box]))
        return replace(self, from_rest=again < 0.1 * cv2.countNonZero(moving[box]))

    def distance(self, patch: Patch) -> float:
        across = max(self.left - patch.x, patch.x - self.left - self.width, 0)
        return math.hypot(across, max(self.top - patch.y, patch.y - self.top - self.height, 0))


def only_shifted(box: Box, view: View, earlier: View) -> bool:
    """Whether this part of the view was within a few pixels of its place before, with the same markings."""
    rows, columns = (slice(max(each.start - TREMOR, 0), each.stop + TREMOR) for each in box)
    return likeness(earlier.detail[rows, columns], view.detail[box]) > ONLY_SHIFTED


def changed_boxes(moving: Pixels, scale: Scale) -> list[Box]:
    return [box_of(outline) for outline in outlines(cv2.dilate(moving, bridge(scale.edge)))]


def find_blurs(moving: Pixels, view: View, earlier: View, intrusion: Intrusion, scale: Scale) -> list[Blur]:
    edge = scale.edge
    hand = cv2.dilate(intrusion.hand, square(0.5 * edge))
    kernel = bridge(edge)
    blurs = []
    for outline in outlines(cv2.dilate(moving, kernel)):
        left, top, width, height = cv2.boundingRect(outline)
        box = box_of(outline)
        pixels = cv2.countNonZero(moving[box])
        thickness, length = (side + 1 - len(kernel) for side in sorted(cv2.minAreaRect(outline)[1]))
        on_hand = cv2.countNonZero(cv2.bitwise_and(moving[box], hand[box])) > 0.1 * pixels
        if (
            pixels < FEWEST_PIXELS
            or length > (WIDEST_ALONE * edge if on_hand else max(WIDEST * edge, max(moving.shape) / 2))
            or (thickness < THINNEST * edge and length > 1.5 * edge)
        ):
            continue
        shaded = cv2.countNonZero(cv2.bitwise_and(moving[box], intrusion.shade[box])) > 0
        strength = cv2.norm(view.detail[box], earlier.detail[box], cv2.NORM_INF) / scale.threshold
        bold = pixels >= BOLD_AREA * edge**2 and strength >= (BOLD_IN_SHADE if shaded else BOLD)
        if bold and shaded:
            # A shadow's edge that crosses a resting die leaves its markings where they were.
            bold = likeness(view.detail[box], earlier.detail[box]) < SAME_MARKINGS
        around = Patch(left + width / 2, top + height / 2, max(width, height) + 2 * BESIDE * edge)
        at_rim = scale.reaches_rim(outline, moving)
        on_stub = cv2.countNonZero(cv2.bitwise_and(moving[box], intrusion.stubs[box])) > 0.5 * pixels
        beside_hand = around.share(hand) > 0 or (on_stub and not at_rim)
        blurs.append(Blur(left, top, width, height, bold, shaded, on_hand, beside_hand, at_rim, on_stub))
    return blurs
