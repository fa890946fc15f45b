"""Decides, once dice are at rest, which of them were thrown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from vision.die import Die
from vision.frame import Pixels
from vision.tracking.agreement import Reading, Seen
from vision.tracking.flights import LONGEST_GAP, Flight, Flights
from vision.tracking.strays import find_strays
from vision.tracking.tray import Census, Track, Tray
from vision.tracking.view import Patch
from vision.tracking.watcher import Watcher

FEWEST_CLEARS_UNDER_A_HAND = 3  # where a hand came over the die afterwards, and may have brought it
WIDEST_DIE = 4.0  # edges that the blur of one die spans, at the most
HELD = 0.6  # the share of a die's surroundings that a hand holding it takes up
LONGEST_SKID = 0.3  # seconds that a die rolls on after a finger has pushed it
FURTHEST_SKID = 3.0  # die edges
QUICKEST_RETHROW = 0.6  # seconds from covering a die with the hand to letting it fly
LONGEST_RELEASE = 0.5  # seconds from the first die leaving the hand until one is seen to be loose
LONGEST_COVER = 3.0  # seconds that the thrower's hand may hide a die of the throw


@dataclass(frozen=True)
class Throw:
    since: float
    new: Mapping[int, Die]
    doubtful: Mapping[int, Die]


@dataclass(frozen=True)
class Cover:
    """The thrower's hand as it was when the dice landed."""

    hand: Pixels
    since: float
    seconds: float


class Judge:
    def __init__(self, watcher: Watcher, flights: Flights, inside: Pixels, numbers: Iterator[int]) -> None:
        self.tray = Tray(watcher, numbers)
        self.cover: Cover | None = None
        self._watcher = watcher
        self._flights = flights
        self._inside = inside
        self._resting: dict[Seen, float] = {}  # with the time of reading
        self._started = watcher.view.seconds
        self.counted = watcher.view  # as it was when the tray was last brought up to date

    def is_held(self, patch: Patch) -> bool:
        intrusion = self._watcher.intrusion
        surrounded = intrusion.is_large(patch.edge) and patch.share(intrusion.hand, 2.5) > HELD
        return surrounded and not self._flight_onto(patch)

    def with_snatched(self, reading: Reading) -> Reading:
        """Add the dice that an earlier reading saw at rest, and that a quick hand has hidden since."""
        watcher = self._watcher
        self._resting = {
            seen: read_at
            for seen, read_at in self._resting.items()
            if seen.patch.of(watcher.handled_at, 1.5).max() > read_at
            and all(seen.patch.edges_from(other.patch) > 1 for other in reading)
            and all(flight.seconds < read_at for flight in self._flights.onto(seen.patch))
        }
        snatched = list(self._resting)
        for seen in reading:
            if not (seen.die.doubt or watcher.is_moving(seen.patch)):
                self._resting[seen] = watcher.view.seconds
        return [*reading, *snatched]

    def judge(self, reading: Reading) -> Throw | None:
        """Bring the tray up to date with a reading of it."""
        census = self.tray.count(reading)
        census.fresh = [
            seen for seen in census.fresh if seen in self._resting or not self._is_carried(seen.patch)
        ]
        self._resting = {}
        flown = {seen: flight for seen in census.fresh if (flight := self._flight_onto(seen.patch))}
        arrived = any(self._flights.brought(seen.patch) for seen in flown) and not self._jolted(flown)
        throw = self._thrown(census, flown) if arrived else self._uncovered(census)
        if throw is None:
            self.tray.follow(census.knocked, [seen for seen in census.fresh if self._lies_alone(seen.patch)])
        if self._watcher.visit is None:
            self.cover = None
        self.counted = self._watcher.view
        return throw

    def _jolted(self, flown: Mapping[Seen, Flight]) -> bool:
        """Whether the dice started in the open as the camera jumped, and only skidded."""
        jolted_at = self._watcher.sway.jolted_at
        return all(
            not flight.origin.at_rim
            and jolted_at - LONGEST_GAP < flight.since <= flight.seconds < jolted_at + LONGEST_SKID
            for flight in flown.values()
        )

    def _is_carried(self, patch: Patch) -> bool:
        return patch.share(self._watcher.intrusion.hand) > 0 and self._watcher.is_moving(patch)

    def _lies_alone(self, patch: Patch) -> bool:
        return not (patch.share(self._watcher.intrusion.hand, 2.5) or self._watcher.is_moving(patch))

    def _thrown(self, census: Census, flown: Mapping[Seen, Flight]) -> Throw | None:
        first = min(flown.values(), key=lambda flight: flight.since)
        since = first.since
        census.knocked += self._knocked_under_the_hand(since)
        # Some dice may have stopped before any came clear of the thrower's hand.
        # One that was already moving when first seen has come out of a hand that has only just left.
        held_at = since if first.origin.from_rest or first.origin.at_rim else since - LONGEST_GAP
        released = max(self._watcher.hand_free_before(held_at), since - LONGEST_RELEASE)
        lying = [seen for seen in census.fresh if not self._watcher.has_moved(seen.patch, released)]
        brief = max(flight.seconds for flight in flown.values()) - since <= LONGEST_SKID
        if since - self._started <= LONGEST_GAP and (lying or (brief and len(flown) < len(census.fresh))):
            return None  # the camera missed the start, so it cannot know which dice belong
        self.tray.set_aside(lying, census)
        if len(census.fresh) <= len(census.knocked) + self._pushed(flown):
            return None
        if not census.knocked:
            known = [each.patch for each in census.fresh] + [track.patch for track in self.tray.tracks]
            like = max(census.fresh, key=lambda seen: seen.die.doubt is None)
            flights = self._flights.unexplained
            census.fresh += find_strays(flights, known, like, self._watcher, self.counted, self._inside)
        doubtful = self.tray.recognise(census)
        new = [seen for seen in census.fresh if seen not in doubtful]
        self.cover = Cover(self._watcher.intrusion.hand, since, self._watcher.view.seconds)
        return Throw(since, self._added(new), self._added(doubtful))

    def _uncovered(self, census: Census) -> Throw | None:
        cover = self.cover
        if cover is None or self._watcher.view.seconds - cover.seconds > LONGEST_COVER or census.knocked:
            return None
        if not census.fresh or not all(seen.patch.share(cover.hand) for seen in census.fresh):
            return None
        return Throw(cover.since, self._added(census.fresh), {})

    def _flight_onto(self, patch: Patch) -> Flight | None:
        """The last step of the flight that ended here."""
        flights = self._flights.onto(patch)
        if not flights:
            return None
        last = max(flights, key=lambda flight: (flight.seconds, flight.steps))
        handled = patch.of(self._watcher.handled_at, 0.5).max() > last.seconds
        uncovered = handled or patch.of(self._watcher.moved_at, 0.5).max() > last.seconds + LONGEST_GAP
        alone = (each for each in flights if max(each.blur.width, each.blur.height) < WIDEST_DIE * patch.edge)
        clears = max((flight.clears for flight in alone), default=0)
        # A hand that was there from the first frame is not known for one until it has moved off.
        unproven = clears < FEWEST_CLEARS_UNDER_A_HAND or last.since - self._started <= LONGEST_GAP
        return None if uncovered and unproven else last

    def _knocked_under_the_hand(self, since: float) -> list[Track]:
        """Dice that seemed lifted, but lay there until the throw ran into them."""

        def knocked(track: Track) -> bool:
            struck = (each.seconds - track.seen_at for each in self._flights.onto(track.patch))
            return any(0 < delay < QUICKEST_RETHROW for delay in struck)

        return [
            track for track in self.tray.lifted if track.seen_at > since - LONGEST_SKID and knocked(track)
        ]

    def _pushed(self, flown: Mapping[Seen, Flight]) -> int:
        """How many dice a hand moved without picking them up, if that explains every flight."""

        def explains(track: Track, seen: Seen, flight: Flight) -> bool:
            skidded = (
                flight.seconds - flight.since <= LONGEST_SKID
                and flight.since - track.lifted_at <= LONGEST_SKID
                and track.patch.edges_from(seen.patch) < FURTHEST_SKID
            )
            from_hand = flight.origin.beside_hand and not flight.origin.at_rim
            stayed = self._watcher.hand_free_before(flight.since) <= track.seen_at
            return from_hand and stayed and (skidded or flight.since - track.seen_at < QUICKEST_RETHROW)

        lifted = self.tray.lifted
        pushed = all(any(explains(track, *pair) for track in lifted) for pair in flown.items())
        return len(lifted) if pushed else 0

    def _added(self, dice: Sequence[Seen]) -> dict[int, Die]:
        return {self.tray.add(seen): seen.die for seen in dice}
