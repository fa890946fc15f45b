"""Dice that roll out from under the fingers and have all but stopped by the time they are clear of them."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import cv2

from vision.frame import Pixels
from vision.tracking.blurs import SAME_MARKINGS, Blur
from vision.tracking.hands import new_things
from vision.tracking.view import Patch, Scale, View, likeness
from vision.tracking.watcher import STRIDE, Watcher

FEWEST_TURNS = 3  # steps from view to view; a fingertip can leave a die in two
LONGEST_PARTING = 0.18  # seconds; the last of the fingertips is too small to be known for a hand
NARROWEST, WIDEST = 0.8, 2.3  # die edges
INNER, OUTER = 2.0, 3.0  # die edges across the ring that a hand must cover to hide a die, or to hold it
COVERED = 0.5  # of that ring
SLOWED = 0.82  # the likeness of a die's face across its last turn
CHANGED = 0.1  # of each quarter of a die's face


class Moment(NamedTuple):
    view: View
    hand: Pixels


class Release(NamedTuple):
    place: Blur
    since: float
    until: float


class Releases:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._moments: deque[Moment] = deque(maxlen=10)

    def find(self) -> Iterator[Release]:
        """Call for every frame. Looks back at whatever has just parted from a hand."""
        watcher, moments = self._watcher, self._moments
        view, scale = watcher.view, watcher.scale
        if moments and view.seconds - moments[-1].view.seconds < STRIDE:
            return
        moments.append(Moment(view, watcher.intrusion.hand))
        lately = view.seconds - LONGEST_PARTING
        if watcher.stirred_at < view.seconds or watcher.handled_at.max() < lately:
            return
        for outline in new_things(view, watcher.backdrop, scale):
            left, top, width, height = cv2.boundingRect(outline)
            place = Patch(left + width / 2, top + height / 2, scale.edge)
            if (
                NARROWEST * scale.edge <= min(width, height) <= max(width, height) <= WIDEST * scale.edge
                and lately < place.of(watcher.handled_at, 0.5).max() < view.seconds
                and not scale.reaches_rim(outline, view.tone)
                and (roll := _roll(place, moments, scale))
            ):
                blur = Blur(left, top, width, height, beside_hand=True)
                yield Release(blur, roll[0].seconds, roll[-1].seconds)


def _roll(place: Patch, moments: Sequence[Moment], scale: Scale) -> list[View]:
    """The last views of a die that turned over in plain sight, or none."""
    views: deque[View] = deque()
    for after, before in pairwise(reversed(moments)):
        if _ring_share(place, before.hand) >= COVERED:
            break
        if _turns(place, before.view, after.view, scale):
            views.extendleft([before.view] if views else [after.view, before.view])
        elif views:
            break
    if len(views) <= FEWEST_TURNS:
        return []
    face = place.of(views[-1].detail)
    alike = [likeness(place.of(view.detail, INNER), face) for view in views]
    # One that is slid or lowered into place keeps its face. One that a finger moves on changes abruptly.
    return list(views) if min(alike) < SAME_MARKINGS and alike[-2] > SLOWED else []


def _turns(place: Patch, before: View, after: View, scale: Scale) -> bool:
    """A die that turns changes all over. One that a finger uncovers changes a strip at a time."""
    changes, step = scale.changes(after, before), place.edge / 4
    corners = product((place.x - step, place.x + step), (place.y - step, place.y + step))
    return all(Patch(x, y, place.edge / 2).share(changes) > CHANGED for x, y in corners)


def _ring_share(place: Patch, hand: Pixels) -> float:
    outer, inner = place.of(hand, OUTER), place.of(hand, INNER)
    return (cv2.countNonZero(outer) - cv2.countNonZero(inner)) / (outer.size - inner.size)
