"""Frames in, sightings out: watches cheaply all the time, and reads the dice only when they have stopped."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from vision.die import Die
from vision.frame import Frame, Outline, Pixels
from vision.sightings import Calmed, Landed, Sighting, Tumbling
from vision.tracking.agreement import Reading, Seen, agree, consensus
from vision.tracking.blurs import Blur
from vision.tracking.flights import PROOFS, Flight, Flights
from vision.tracking.releases import Releases
from vision.tracking.throws import Judge, Throw
from vision.tracking.view import FEWEST_PIXELS, WITH_CORNERS, outline_mask
from vision.tracking.watcher import GONE, Watcher

# In seconds.
REST = 0.06  # without motion before the first reading, and from that to the second
RETRY = 0.03  # between further readings
HEAP_REST = 0.09  # without motion before reading what may be a hand or a heap of dice
QUIET = 0.25  # without motion before counting dice that nobody threw
SHORTEST_VISIT = 0.35  # of a hand; a bunch of dice crossing the picture's rim is gone sooner

READINGS_IN_DOUBT = 3
MOST_READINGS = 6

Read = Callable[[Pixels], list[Die]]


class Tracker:
    """Call `see` and `reset` from one thread. `outline` may be set from any."""

    def __init__(self, read: Read, outline: Outline | None = None) -> None:
        self.outline = outline
        self._read = read
        self._numbers = itertools.count(1)
        self._watch: _Watch | None = None
        self._tumbling = False
        self._edge: float | None = None

    def reset(self) -> None:
        """Start afresh, as for a camera that has come back: whatever lies in the tray by then is old."""
        self._watch = None

    def see(self, frame: Frame) -> list[Sighting]:
        outline, watch = self.outline, self._watch
        landed = None
        if watch is None or not watch.suits(frame, outline):
            watch = self._watch = _Watch(frame, outline, self._read, self._numbers, self._edge)
        else:
            landed = watch.see(frame)
        self._edge = watch.edge
        was_tumbling, self._tumbling = self._tumbling, watch.tumbling
        if landed:
            return [landed]
        if watch.tumbling != was_tumbling:
            return [Tumbling(frame.seconds) if watch.tumbling else Calmed(frame.seconds)]
        return []


class _Watch:
    """An unbroken stretch of video with one outline."""

    def __init__(
        self, frame: Frame, outline: Outline | None, read: Read, numbers: Iterator[int], edge: float | None
    ) -> None:
        self._outline = outline
        self._inside = outline_mask(outline, frame.small.shape)
        self.tumbling = False
        self._read = read
        self._watcher = Watcher(frame, edge)
        self._flights = Flights()
        self._releases = Releases(self._watcher)
        self._judge = Judge(self._watcher, self._flights, self._inside, numbers)
        self._readings: list[Reading] = []
        self._read_at = -math.inf
        self._any_moving = False  # of the dice last read
        self._ever_counted = False
        self._missed = False  # the last count lost a die, which may only have been blurred
        self._hand_since: float | None = None
        self._hand_at = -math.inf
        self._landed_at = -math.inf
        self._meddled = False

    @property
    def edge(self) -> float:
        return self._watcher.edge

    def suits(self, frame: Frame, outline: Outline | None) -> bool:
        adrift = self._watcher.sway.is_adrift and not self._in_flight
        return outline == self._outline and frame.small.shape == self._inside.shape and not adrift

    def see(self, frame: Frame) -> Landed | None:
        watcher, now = self._watcher, frame.seconds
        blurs = [blur for blur in watcher.watch(frame) if blur.patch.share(self._inside)]
        if loose := self._flights.add(now, blurs, watcher.edge):
            self._readings.clear()
            self.tumbling = self.tumbling or any(map(self._is_new_die, loose))
        self._admit_poured()
        for release in self._releases.find():
            self._flights.admit(*release, clears=PROOFS)
        self._judge.tray.check(self._flights.loose_at)
        self._follow_hand(now)
        if not self._in_flight and self._needs_counting(now):
            reading = self._look(frame)[0]
            if not self._in_flight:
                return self._count(frame, reading)
            self._readings.append(reading)
        if self._in_flight:
            return self._await_rest(frame)
        watcher.refresh_backdrop()
        return None

    @property
    def _in_flight(self) -> bool:
        return self._flights.loose_at > self._judge.counted.seconds

    def _admit_poured(self) -> None:
        watcher = self._watcher
        while watcher.poured:
            visit = watcher.poured.pop()
            until = min(visit.until, watcher.stirred_at)
            left, top, width, height = cv2.boundingRect(visit.reach)
            self._flights.admit(Blur(left, top, width, height, at_rim=True), visit.since, until)

    def _is_new_die(self, flight: Flight) -> bool:
        old = (track.patch for track in self._judge.tray.tracks)
        return (
            flight.blur.clear
            and flight.proofs >= 2
            and all(flight.blur.distance(patch) > patch.edge / 2 for patch in old)
        )

    def _follow_hand(self, now: float) -> None:
        tray = self._judge.tray
        if cv2.countNonZero(cv2.bitwise_and(self._watcher.intrusion.hand, self._inside)):
            self._hand_at = now
            if self._hand_since is None:
                self._hand_since = now
        elif now - self._hand_at > GONE:
            self._hand_since = None
        since = self._hand_since
        entered = since is not None and self._landed_at < since <= self._hand_at - SHORTEST_VISIT
        if entered or any(track.seen_at >= self._landed_at for track in tray.lifted):
            self._meddled = True
            self._judge.cover = None

    def _await_rest(self, frame: Frame) -> Landed | None:
        """Read until two readings agree, or a little longer if they leave a die in doubt."""
        readings = self._readings
        waited = frame.seconds - (self._read_at if readings else self._flights.loose_at)
        if waited < (REST if len(readings) < 2 else RETRY):
            if self._watcher.trembles and frame.seconds - self._read_at >= REST:
                self._look(frame)
            return None
        reading, pixels = self._look(frame)
        reading = self._judge.with_snatched(reading)
        readings.append(reading)
        if len(readings) < 2:
            return None
        if len(readings) < MOST_READINGS:
            # A die can roll so near a hand that it passes for a part of it.
            if not agree(*readings[-2:]) or self._any_moving:
                return None
            if len(readings) < READINGS_IN_DOUBT and any(seen.die.doubt for seen in (*readings[0], *reading)):
                return None
        return self._count(frame, consensus(readings[-READINGS_IN_DOUBT:]), pixels)

    def _needs_counting(self, now: float) -> bool:
        watcher = self._watcher
        if not self._ever_counted:
            return now - self._judge.counted.seconds >= REST
        if now - self._read_at < QUIET:
            return False
        # Something else in the picture may never be quiet, so do not wait for that after a hand.
        hand_has_left = self._judge.counted.seconds <= self._hand_at < now - GONE
        if (hand_has_left or self._missed) and not self._flights.under_way:
            return True
        # Dice that have stopped in a heap by the rim are a hand until they are read.
        quiet = HEAP_REST if watcher.visit and watcher.visit.is_brief else QUIET
        if not self._judge.counted.seconds < watcher.stirred_at <= now - quiet:
            return False
        changes = cv2.bitwise_and(watcher.changes_since(self._judge.counted), self._inside)
        return cv2.countNonZero(changes) >= FEWEST_PIXELS

    def _look(self, frame: Frame) -> tuple[Reading, Pixels]:
        pixels = frame.full()
        self._read_at = frame.seconds
        across, down = np.divide(frame.small.shape, pixels.shape[:2])[::-1]
        watcher = self._watcher
        dice = self._read(pixels)
        found = [Seen(die, watcher.place(die.x * across, die.y * down, die.size * across)) for die in dice]
        watcher.set_apart([seen.patch for seen in found])
        watcher.legible = [seen.patch for seen in found if seen.die.doubt is None]
        self._admit_poured()
        inside = [seen for seen in found if seen.patch.share(self._inside, WITH_CORNERS)]
        self._any_moving = any(watcher.is_moving(seen.patch) for seen in inside)
        reading = [seen for seen in inside if not self._judge.is_held(seen.patch)]
        if sizes := [seen.patch.edge for seen in reading if seen.die.doubt is None]:
            watcher.edge = statistics.median(sizes)
        return reading, pixels

    def _count(self, frame: Frame, reading: Reading, pixels: Pixels | None = None) -> Landed | None:
        tray = self._judge.tray
        known = {track.number for track in tray.tracks}
        throw = self._judge.judge(reading)
        lost = throw is None and not known <= {track.number for track in tray.tracks}
        self._missed = lost or (throw is None and self._hand_since is None and bool(tray.lifted))
        self._meddled = self._meddled or lost
        if throw or self._hand_since is None:
            tray.lifted.clear()
            self._flights.forget()
        self._readings.clear()
        self._watcher.legible = ()
        self._ever_counted, self.tumbling = True, False
        return self._landing(frame, throw, frame.full() if pixels is None else pixels) if throw else None

    def _landing(self, frame: Frame, throw: Throw, pixels: Pixels) -> Landed:
        thrown, tracks = {*throw.new, *throw.doubtful}, self._judge.tray.tracks
        old = {track.number: track.seen.die for track in tracks if track.number not in thrown}
        hand, self._meddled, self._landed_at = self._meddled, False, frame.seconds
        return Landed(frame.seconds, throw.since, throw.new, throw.doubtful, old, hand, pixels)
