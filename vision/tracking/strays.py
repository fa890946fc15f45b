"""What tumbled in with the dice and stayed, although the reader found no die there."""

from collections.abc import Iterable, Sequence

from vision.die import Die, Doubt
from vision.frame import Pixels
from vision.tracking.agreement import Seen
from vision.tracking.flights import LONGEST_GAP, Flight
from vision.tracking.view import WITH_CORNERS, Patch, View
from vision.tracking.watcher import Watcher

FEWEST_CLEARS = 4
NARROWEST, WIDEST, NEAREST = 0.8, 2.3, 1.3  # die edges
CHANGED = 0.25  # the share of its place that a die alters
LEAST_CONTRAST = 0.5  # beside that of a die that was read


def find_strays(
    flights: Iterable[Flight],
    known: Sequence[Patch],
    like: Seen,
    watcher: Watcher,
    before: View,
    inside: Pixels,
) -> list[Seen]:
    """Most likely these are dice that lean too far to be recognised, or lie across the outline.

    `like` is a die of the same throw, `before` the tray as it was without them, and `inside` its mask.
    """
    edge, view = like.patch.edge, watcher.view
    changes = watcher.changes_since(before)
    places: list[Patch] = []
    for flight in sorted(flights, key=lambda flight: -flight.seconds):
        blur = flight.blur
        place = Patch(blur.patch.x, blur.patch.y, edge)
        if (
            blur.clear
            and flight.clears >= FEWEST_CLEARS
            and NARROWEST * edge <= min(blur.width, blur.height)
            and max(blur.width, blur.height) <= WIDEST * edge
            and all(place.edges_from(other) > NEAREST for other in (*known, *places))
            and not watcher.has_moved(place, flight.seconds + LONGEST_GAP)
            and not place.share(watcher.intrusion.shade)
            and place.share(changes) > CHANGED
            and _contrast(place, view) > 2 * _contrast(place, before)
            and _contrast(place, view) > LEAST_CONTRAST * _contrast(like.patch, view)
        ):
            places.append(place)
    return [Seen(_doubtful(place, like, inside), place) for place in places]


def _contrast(place: Patch, view: View) -> float:
    return float(place.of(view.contrast).mean())


def _doubtful(place: Patch, like: Seen, inside: Pixels) -> Die:
    doubt: Doubt = "cut-off" if place.share(inside, WITH_CORNERS) < 1 else "unreadable"
    scale = like.die.size / like.patch.edge
    x, y = like.die.x + (place.x - like.patch.x) * scale, like.die.y + (place.y - like.patch.y) * scale
    return Die(x, y, like.die.size, value=1, doubt=doubt, kind_sure=False)
