"""Things that move with no hand on them. This is what sets a thrown die apart from one that was put there."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from vision.tracking.view import Patch

LONGEST_GAP = 0.11  # seconds that a moving die may seem to pause, as it turns over or a frame is repeated
SWIFTEST = 25.0  # die edges a second, beyond the reach of its own blur
LONGEST_SPIN = 12.0  # seconds; what moves for longer is a fan or a screen
PROOF_IN_SHADE = 0.12  # seconds
MOST_KEPT = 4000


@dataclass(frozen=True)
class Blur:
    """A box that changed between two frames."""

    left: int
    top: int
    width: int
    height: int
    shaded: bool  # in a hand's shadow, where a piece of the hand can pass for a die
    at_rim: bool  # so can a fingertip
    beside_hand: bool

    def distance(self, x: float, y: float) -> float:
        across = max(self.left - x, x - self.left - self.width, 0)
        return math.hypot(across, max(self.top - y, y - self.top - self.height, 0))

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    @property
    def patch(self) -> Patch:
        return Patch(*self.centre, min(self.width, self.height) / 2)


@dataclass(frozen=True)
class Flight:
    """One step of an unbroken run of blurs."""

    blur: Blur
    seconds: float
    since: float
    origin: Blur
    steps: int
    loose: bool  # the run has shown itself to be no part of a hand


class Flights:
    def __init__(self) -> None:
        self.loose_at = -math.inf  # when something loose last moved
        self._latest: list[Flight] = []
        self._unexplained: deque[Flight] = deque(maxlen=MOST_KEPT)

    def add(self, seconds: float, blurs: Iterable[Blur], edge: float) -> list[Flight]:
        """Join each blur to the run that it continues, and return the loose ones."""
        self._latest = [flight for flight in self._latest if seconds - flight.seconds <= LONGEST_GAP]
        flights = [self._continued(seconds, blur, edge) for blur in blurs]
        self._latest += flights
        flights = [flight for flight in flights if seconds - flight.since < LONGEST_SPIN]
        self._unexplained += flights
        loose = [flight for flight in flights if flight.loose]
        if loose:
            self.loose_at = seconds
        return loose

    def onto(self, patch: Patch) -> list[Flight]:
        return [each for each in self._unexplained if each.blur.distance(patch.x, patch.y) < 0.2 * patch.edge]

    def forget(self) -> None:
        self._unexplained.clear()

    def _continued(self, seconds: float, blur: Blur, edge: float) -> Flight:
        def gap(flight: Flight) -> float:
            return min(flight.blur.distance(*blur.centre), blur.distance(*flight.blur.centre)) / edge

        near = [each for each in self._latest if gap(each) < 0.5 + SWIFTEST * (seconds - each.seconds)]
        parent = min(reversed(near), key=gap, default=None)
        before = parent or Flight(blur, seconds, seconds, blur, steps=0, loose=False)
        proven = not blur.at_rim and (not blur.shaded or seconds - before.since >= PROOF_IN_SHADE)
        return Flight(blur, seconds, before.since, before.origin, before.steps + 1, before.loose or proven)
