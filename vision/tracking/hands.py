"""Tells hands from dice without knowing what either looks like: a hand is joined to the picture's rim."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.frame import Pixels
from vision.tracking.view import SHADE, Scale, View, above, bridge, square

# In die edges.
SHORTEST_ARM = 3.0
SMALLEST_ARM_AREA = 5.0
LARGEST_BUNCH_AREA = 22.0
SMALLEST_LONE_HAND_AREA = 35.0  # whose sleeve cannot be told from the table
WIDEST_CHAIN = 2.5  # of dice that lie in a row
SHORTEST_FINGER = 2.0
THINNEST_FAINT_ARM = 1.5  # a wall that a bump has displaced is thinner

Box = tuple[slice, slice]


@dataclass(frozen=True)
class Intrusion:
    """Masks of what reaches in from outside."""

    shade: Pixels  # hands together with their shadows
    hand: Pixels  # the part of that which has sharp outlines, filled in
    stubs: Pixels  # what crosses the rim but is too small for an arm, as a fingertip is at first
    settled: tuple[Pixels, ...] = ()  # outlines of what has come or gone, and belongs in the backdrop

    @classmethod
    def none(cls, view: View) -> "Intrusion":
        blank = np.zeros_like(view.tone)
        return cls(blank, blank, blank)

    def is_large(self, edge: float) -> bool:
        return cv2.countNonZero(self.hand) > LARGEST_BUNCH_AREA / 2 * edge**2

    def joined(self, other: "Intrusion") -> "Intrusion":
        return Intrusion(self.shade | other.shade, self.hand | other.hand, self.stubs)


def find_intrusion(view: View, backdrop: View, scale: Scale, moving: Pixels) -> Intrusion:
    edge = scale.edge
    sharp = _sharp_changes(view, backdrop, scale)
    sharp |= _faint_arms(view, backdrop, scale)
    shade, hand, stubs = (np.zeros_like(sharp) for _ in range(3))
    arms, settled, ghosts = [], [], np.zeros_like(sharp)
    for outline in outlines(sharp | scale.trimmed(view.shades(backdrop, scale.threshold))):
        if _is_arm(outline, sharp, scale):
            arms.append(outline)
            cv2.drawContours(shade, [outline], 0, (255,), -1)
        elif _length(outline) > edge / 2 and _has_settled(box_of(outline), sharp, moving):
            settled.append(outline)
        elif _length(outline) > edge and scale.reaches_rim(outline, sharp):
            cv2.drawContours(stubs, [outline], 0, (255,), -1)
    for outline in outlines(cv2.bitwise_and(sharp, shade)):
        if (
            _length(outline)
            <= (SHORTEST_FINGER if scale.reaches_rim(outline, sharp) else SHORTEST_ARM) * edge
        ):
            continue
        gone = _share(moving, outline) <= 0.1 and _is_ghost(outline, view, backdrop)
        cv2.drawContours(ghosts if gone else hand, [outline], 0, (255,), -1)
    # An arm's outline is open where it leaves the picture, and between the fingers.
    hand = cv2.bitwise_and(cv2.morphologyEx(hand, cv2.MORPH_CLOSE, square(2 * edge)), shade)
    settled += [arm for arm in arms if _share(ghosts, arm) and not _share(hand | moving, arm)]
    return Intrusion(shade, hand, stubs, tuple(settled))


def new_things(view: View, before: View, scale: Scale) -> list[Pixels]:
    """The outlines of what has come, and not of the places that something has left."""
    things = [
        each for each in outlines(_sharp_changes(view, before, scale)) if _length(each) > scale.edge / 2
    ]
    return [each for each in things if not _is_ghost(each, view, before)]


def outlines(mask: Pixels) -> list[Pixels]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def box_of(outline: Pixels) -> Box:
    left, top, width, height = cv2.boundingRect(outline)
    return slice(top, top + height), slice(left, left + width)


def _sharp_changes(view: View, backdrop: View, scale: Scale) -> Pixels:
    return cv2.morphologyEx(scale.changes(view, backdrop), cv2.MORPH_CLOSE, bridge(scale.edge))


def _faint_arms(view: View, backdrop: View, scale: Scale) -> Pixels:
    """Skin can be nearly as light as the floor, which leaves only the faint edges of the fingers."""
    edges = _sharp_changes(view, backdrop, replace(scale, threshold=scale.faint))
    # A shadow's edges are as faint, but it is much darker.
    edges = cv2.subtract(edges, above(cv2.subtract(backdrop.light, view.light), SHADE))
    # A floor whose grain has only lost focus keeps its tone.
    changed = above(cv2.absdiff(view.light, backdrop.light), scale.faint)
    arms = [
        outline
        for outline in outlines(edges)
        if _is_arm(outline, edges, scale)
        and cv2.contourArea(outline) > THINNEST_FAINT_ARM * scale.edge * _length(outline)
        and _share(changed, outline) > 0.5
    ]
    return cv2.drawContours(np.zeros_like(edges), arms, -1, (255,), -1) & edges


def _filled(outline: Pixels, like: Pixels) -> Pixels:
    return cv2.drawContours(np.zeros_like(like), [outline], 0, (255,), -1)


def _share(mask: Pixels, outline: Pixels) -> float:
    area = _filled(outline, mask)
    return cv2.countNonZero(cv2.bitwise_and(mask, area)) / cv2.countNonZero(area)


def _length(outline: Pixels) -> int:
    return max(cv2.boundingRect(outline)[2:])


def _is_arm(outline: Pixels, picture: Pixels, scale: Scale) -> bool:
    length, area = _length(outline) / scale.edge, cv2.contourArea(outline) / scale.edge**2
    if area > max(SMALLEST_LONE_HAND_AREA, WIDEST_CHAIN * length):
        return True
    # An arm may cross something of its own tone on the way in, but a bunch of dice gets no such allowance.
    slack = 0.12 * length * scale.edge if area > max(LARGEST_BUNCH_AREA, WIDEST_CHAIN * length) else 0
    return length > SHORTEST_ARM and area > SMALLEST_ARM_AREA and scale.reaches_rim(outline, picture, slack)


def _has_settled(box: Box, sharp: Pixels, moving: Pixels) -> bool:
    """A piece of a soft shadow must not be taken for a die: in the backdrop it would leave a seam."""
    return not cv2.countNonZero(moving[box]) and cv2.countNonZero(sharp[box]) > 0.25 * sharp[box].size


def _is_ghost(outline: Pixels, view: View, backdrop: View) -> bool:
    """The place of something that has gone: its outline is in the backdrop instead of the view."""
    band = cv2.morphologyEx(_filled(outline, view.tone), cv2.MORPH_GRADIENT, square(9))
    return cv2.mean(backdrop.contrast, band)[0] > 1.5 * cv2.mean(view.contrast, band)[0]
