"""Things that move with no hand on them. This is what sets a thrown die apart from one that was put there."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from vision.tracking.blurs import Blur
from vision.tracking.view import Patch

LONGEST_GAP = 0.14  # seconds that a moving die may seem to pause, as it turns over or a frame is repeated
SWIFTEST = 25.0  # die edges a second, beyond the reach of its own blur
SWIFTEST_LEAP = 75.0  # a little over a metre a second
LONGEST_LEAPING = 1.5  # seconds, by which a thrown die has slowed
LONGEST_SPIN = 12.0  # seconds; what moves for longer is a fan or a screen
PROOFS, PROOF_SECONDS = 3, 0.06  # for which a run near a hand must last to count as loose
FEWEST_STEPS = 2  # one step is a cut in the video, or a light switched on
MOST_KEPT = 4000


@dataclass(frozen=True)
class Flight:
    """One step of an unbroken run of blurs."""

    blur: Blur
    seconds: float
    since: float
    origin: Blur
    steps: int
    proofs: int  # those steps that were bold and away from the rim
    clears: int  # those that were bold and far from any hand too
    loose: bool  # the run has shown itself to be no part of a hand


class Flights:
    def __init__(self) -> None:
        self.loose_at = -math.inf  # when something loose last moved
        self._latest: list[Flight] = []
        self.unexplained: deque[Flight] = deque(maxlen=MOST_KEPT)

    def add(self, seconds: float, blurs: Iterable[Blur], edge: float) -> list[Flight]:
        """Join each blur to the run that it continues, and return the loose ones."""
        self._latest = [flight for flight in self._latest if seconds - flight.seconds <= LONGEST_GAP]
        flights = [flight for blur in blurs if (flight := self._continued(seconds, blur, edge))]
        self._latest += flights
        flights = [flight for flight in flights if seconds - flight.since < LONGEST_SPIN]
        loose = [flight for flight in flights if flight.loose]
        if all(flight.steps < FEWEST_STEPS for flight in loose):
            return []
        self.unexplained += loose
        self.loose_at = seconds
        return loose

    def admit(self, place: Blur, since: float, until: float, clears: int = 0) -> None:
        """Add a flight that was mistaken for a hand while it lasted."""
        self.unexplained.append(Flight(place, until, since, place, FEWEST_STEPS, PROOFS, clears, loose=True))
        self.loose_at = max(self.loose_at, until)

    @property
    def under_way(self) -> bool:
        return any(flight.seconds - flight.since < LONGEST_SPIN for flight in self._latest)

    def onto(self, patch: Patch) -> list[Flight]:
        return [each for each in self.unexplained if each.blur.distance(patch) < 0.2 * patch.edge]

    def brought(self, die: Patch) -> bool:
        """False of a die that only skidded where it lay, or emerged there as light or focus came back."""
        steps = sorted(self.onto(die), key=lambda flight: flight.seconds)
        # What passed over the place earlier, before a pause, was something else.
        pauses = [
            at for at in range(1, len(steps)) if steps[at].seconds - steps[at - 1].seconds > 2 * LONGEST_GAP
        ]
        last = steps[max(pauses, default=0) :]
        origin = min(last, key=lambda flight: (flight.since, flight.origin.distance(die))).origin
        return origin.distance(die) > 0 or not origin.from_rest

    def forget(self) -> None:
        self.unexplained.clear()

    def _continued(self, seconds: float, blur: Blur, edge: float) -> Flight | None:
        def gap(flight: Flight) -> float:
            return min(flight.blur.distance(blur.patch), blur.distance(flight.blur.patch)) / edge

        # A faint blur, or one that touches a hand, counts only as the last of a loose die's motion.
        trailing = blur.on_hand or not blur.bold

        def reach(flight: Flight) -> float:
            speed = 0.0 if trailing else SWIFTEST
            if blur.from_rest and not trailing:
                # Only a die in full flight leaps clear of its last blur.
                young = seconds - flight.since < LONGEST_LEAPING
                flying = young and flight.clears > 0 and flight.proofs >= PROOFS
                speed = SWIFTEST_LEAP if flying else 0.0
            return 0.5 + speed * (seconds - flight.seconds)

        near = [
            each for each in self._latest if gap(each) < reach(each) and (each.loose or not blur.from_rest)
        ]
        if trailing and not any(each.loose for each in near):
            return None
        first = Flight(blur, seconds, seconds, blur, steps=0, proofs=0, clears=0, loose=False)
        before = min(reversed(near), key=gap, default=first)
        proofs = before.proofs + (not (trailing or blur.at_rim or blur.on_stub))
        clears = before.clears + (blur.bold and blur.clear)
        loose = before.loose or clears > 0 or (proofs >= PROOFS and seconds - before.since >= PROOF_SECONDS)
        return Flight(blur, seconds, before.since, before.origin, before.steps + 1, proofs, clears, loose)
