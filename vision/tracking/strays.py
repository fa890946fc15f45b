"""What tumbled in with the dice and stayed, although the reader found no die there."""

from collections.abc import Iterable, Sequence

from vision.die import Die
from vision.tracking.agreement import Seen
from vision.tracking.flights import LONGEST_GAP, Flight
from vision.tracking.view import Patch, View
from vision.tracking.watcher import Watcher

FEWEST_CLEARS = 4
NARROWEST, WIDEST, NEAREST = 0.8, 2.3, 1.3  # die edges
CHANGED = 0.25  # the share of its place that a die alters
LEAST_CONTRAST = 0.5  # beside that of a die that was read


def find_strays(
    flights: Iterable[Flight], known: Sequence[Patch], like: Seen, watcher: Watcher, before: View
) -> list[Seen]:
    """Most likely these are dice that lean too far to be recognised, so they are reported as unreadable.

    `like` is a die of the same throw, and `before` the tray as it was without them.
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
    return [Seen(_unreadable(place, like), place) for place in places]


def _contrast(place: Patch, view: View) -> float:
    return float(place.of(view.contrast).mean())


def _unreadable(place: Patch, like: Seen) -> Die:
    scale = like.die.size / like.patch.edge
    x, y = like.die.x + (place.x - like.patch.x) * scale, like.die.y + (place.y - like.patch.y) * scale
    return Die(x, y, like.die.size, value=1, doubt="unreadable", kind_sure=False)
