"""The dice known to lie in the tray, and what became of those that no longer do."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from vision.colour import Colour, distances
from vision.die import Die
from vision.frame import Pixels
from vision.tracking.agreement import Reading, Seen, at_place
from vision.tracking.trails import LIKENESS, PORTRAIT, Trail
from vision.tracking.view import Patch, likeness
from vision.tracking.watcher import Watcher

BARE_FOR = 0.1  # seconds for which a place must lie open and empty before its die counts as lifted
VANISHED_FOR = 0.5  # the same where no hand or die was seen to touch it
ALIKE = 1.5  # wider than for kinds, since a die that has moved lies in another light
NUDGE = 0.75  # die edges that a die can slide without turning over


@dataclass(eq=False)
class Track:
    number: int
    seen: Seen
    picture: Pixels
    read_at: float
    seen_at: float  # when its place last showed it
    trail: Trail | None  # where it has slid to since
    lifted_at: float = math.inf  # when its place was found bare

    @property
    def patch(self) -> Patch:
        return self.seen.patch


@dataclass
class Census:
    """How a reading differs from what was known."""

    fresh: list[Seen] = field(default_factory=list)  # no track lay there
    knocked: list[Track] = field(default_factory=list)  # gone from its place with no hand on it


class Tray:
    def __init__(self, watcher: Watcher, numbers: Iterator[int]) -> None:
        self.tracks: list[Track] = []
        self.lifted: list[Track] = []  # since the tray was last free of hands
        self._watcher = watcher
        self._numbers = numbers
        self._checked_at = -math.inf

    def check(self, loose_at: float) -> None:
        """Note which dice are still in sight, and drop those whose place a hand has left bare."""
        now = self._watcher.view.seconds
        unchanged = now - self._watcher.stirred_at > BARE_FOR
        checked_at, self._checked_at = self._checked_at, now
        for track in list(self.tracks):
            shown = track.seen_at == checked_at if unchanged else self._shows(track)
            if shown:
                track.seen_at = now
                # A die that tumbles through this place may look the same for a moment.
                if track.trail or not self._watcher.is_moving(track.patch):
                    track.trail = Trail(track.patch, self._watcher.view)
                continue
            track.trail = track.trail and track.trail.followed(self._watcher.view)
            bare_for = now - self._disturbed_at(track.patch)
            if self._handled(track) and bare_for >= BARE_FOR:
                self._lift(track)
            elif bare_for >= VANISHED_FOR and loose_at < track.seen_at < now - VANISHED_FOR:
                self.tracks.remove(track)

    def count(self, reading: Reading) -> Census:
        # What seemed to lift a die may since have proved to be no hand.
        census = Census(list(reading))
        self.tracks += [track for track in self.lifted if not self._handled(track)]
        self.lifted = [track for track in self.lifted if self._handled(track)]
        for track in list(self.tracks):
            seen = at_place(track.patch, census.fresh)
            untouched = self._disturbed_at(track.patch) <= track.read_at
            shown = self._shows(track)
            # A die that has slid a little can still seem to be in its place, or hidden there.
            displaced = any(_apart(track, each) < NUDGE for each in reading)
            if seen and (untouched or seen.die.value == track.seen.die.value or (shown and seen.die.doubt)):
                census.fresh.remove(seen)
                self.tracks.remove(track)
                self.add(seen, track.number)
            elif not displaced and (shown or track.patch.share(self._watcher.intrusion.hand)):
                continue
            elif self._handled(track):
                self._lift(track)
            else:
                self.tracks.remove(track)
                census.knocked.append(track)
        for track in list(census.knocked):
            slid = track.trail and at_place(track.trail.patch, census.fresh)
            if slid and slid.die.value == track.seen.die.value:
                self._found(track, slid, census)
        return census

    def add(self, seen: Seen, number: int | None = None) -> int:
        view = self._watcher.view
        number = next(self._numbers) if number is None else number
        picture = seen.patch.of(view.detail, PORTRAIT).copy()
        self.tracks.append(Track(number, seen, picture, view.seconds, view.seconds, Trail(seen.patch, view)))
        return number

    def follow(self, tracks: Sequence[Track], dice: Sequence[Seen]) -> None:
        """Add dice that were only moved about, each under the number of the nearest track."""
        free, waiting = list(tracks), list(dice)
        for track, seen in sorted(itertools.product(tracks, dice), key=lambda pair: _apart(*pair)):
            if track in free and seen in waiting:
                free.remove(track)
                waiting.remove(seen)
                self.add(seen, track.number)
        for seen in waiting:
            self.add(seen)

    def set_aside(self, dice: Sequence[Seen], census: Census) -> None:
        """Add fresh dice that lay there before the throw. Some may be knocked ones that had slid earlier."""
        for seen in dice:
            if track := next((each for each in census.knocked if _apart(each, seen) < NUDGE), None):
                self._found(track, seen, census)
            else:
                census.fresh.remove(seen)
                self.add(seen)

    def recognise(self, census: Census) -> list[Seen]:
        """Find knocked dice among the fresh ones, and return those that could be either old or new."""
        for track in list(census.knocked):
            suspects = [seen for seen in census.fresh if _alike(track.seen.die, seen.die)]
            rivals = [other for other in census.knocked if _alike(track.seen.die, other.seen.die)]
            if 0 < len(suspects) <= len(rivals):
                self._found(track, min(suspects, key=lambda seen: _apart(track, seen)), census)
        doubtful: list[Seen] = []
        for track in census.knocked:
            suspects = [seen for seen in census.fresh if _alike(track.seen.die, seen.die)] or census.fresh
            doubtful += [seen for seen in suspects if seen not in doubtful]
        return doubtful

    def _found(self, track: Track, seen: Seen, census: Census) -> None:
        census.fresh.remove(seen)
        census.knocked.remove(track)
        self.add(seen, track.number)

    def _shows(self, track: Track) -> bool:
        place = track.patch.of(self._watcher.view.detail, 1.5)
        return likeness(place, track.picture) >= LIKENESS

    def _handled(self, track: Track) -> bool:
        return bool(track.patch.of(self._watcher.handled_at, 1.5).max() >= track.seen_at)

    def _disturbed_at(self, patch: Patch) -> float:
        covered = patch.share(self._watcher.intrusion.hand)
        return self._watcher.view.seconds if covered else float(patch.of(self._watcher.moved_at).max())

    def _lift(self, track: Track) -> None:
        self.tracks.remove(track)
        track.lifted_at = self._watcher.view.seconds
        self.lifted.append(track)


def _apart(track: Track, seen: Seen) -> float:
    return track.patch.edges_from(seen.patch)


def _alike(one: Die, other: Die) -> bool:
    if not one.colour or not other.colour:
        return one.kind == other.kind
    return bool(distances([Colour._make(one.colour)], [Colour._make(other.colour)])[0, 0] < ALIKE)
