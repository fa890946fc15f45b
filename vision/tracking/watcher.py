"""Follows the small frames: what moves, whether a hand holds it, and when each place last changed."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from vision.frame import Frame, Pixels
from vision.tracking.blurs import Blur, changed_boxes, find_blurs, only_shifted
from vision.tracking.dozing import Doze
from vision.tracking.flights import LONGEST_GAP
from vision.tracking.hands import SMALLEST_ARM_AREA, Intrusion, find_intrusion
from vision.tracking.sway import SHAKING, Sway
from vision.tracking.view import FEWEST_PIXELS, Patch, Scale, View, quantile, sample, square
from vision.tracking.visits import Visit

STRIDE = 0.03  # seconds between the views compared, so that a fast camera does not make dice look slow
FAINTEST = 6  # the least change that counts, about 7% in brightness
MOST_GAIN = 1.5
NOISE_MARGIN, FAINT_NOISE_MARGIN = 4.0, 3.2
USUAL_EDGE = 0.05  # of the picture's long side, until a die has been read
EVERYWHERE = 0.7  # of the picture; a jolt or a new light changes more than this, and handles no die
WITH_SIDES = 2.0  # edges of its top face that a die takes up, with its sides and shadow

# In seconds.
SEARCH_EVERY = 0.5
SETTLING = 0.2
GONE = 0.1  # without sight of a hand before it has left
STILLEST_HAND = 2.0
LONGEST_VISIT = 60.0

NEVER = -np.inf


class Watcher:
    def __init__(self, frame: Frame, edge: float | None) -> None:
        self.view = self.backdrop = View.of(frame.seconds, frame.small)
        self.edge = edge or USUAL_EDGE * max(frame.small.shape)
        self.intrusion = Intrusion.none(self.view)
        self.moved_at = np.full(frame.small.shape, NEVER)
        self.handled_at = np.full(frame.small.shape, NEVER)
        self.stirred_at = frame.seconds  # when anything last moved
        self.sway = Sway(self.view)
        self.legible: Sequence[Patch] = ()  # the dice that a reading of this throw was sure of
        self.trembles = False  # what moves may be a resting die under a shaking camera, or a spinning one
        self.visit: Visit | None = None
        self.poured: list[Visit] = []  # visits that proved to be dice, for whoever follows flights to take
        self._recent = deque([self.view], maxlen=12)
        self._searched_at = frame.seconds
        self._hand_free = deque([frame.seconds], maxlen=1000)
        self._doze = Doze()
        self._noise = 0.0
        self._gain = 1.0
        self._grey = frame.small
        self._brightness = sample(frame.small) + 1.0

    @property
    def scale(self) -> Scale:
        threshold = max(FAINTEST, NOISE_MARGIN * self._noise)
        faint = max(FAINTEST / 2, FAINT_NOISE_MARGIN * self._noise)
        return Scale(self.edge, threshold, faint, self.sway.margin)

    def refresh_backdrop(self) -> None:
        """Take the present view as the one that holds no hand, if it seems to be so."""
        age, still_for = self.view.seconds - self.backdrop.seconds, self.view.seconds - self.stirred_at
        if age < SEARCH_EVERY:
            return
        hand = cv2.countNonZero(self.intrusion.hand) / self.view.tone.size
        # What fills half the picture and keeps still is a new light or a moved camera.
        still = still_for >= (STILLEST_HAND if 0 < hand < 0.5 else SETTLING)
        if (still and (min(age, still_for) > STILLEST_HAND or not self._is_shaded())) or age > LONGEST_VISIT:
            self.renew_backdrop()

    def _is_shaded(self) -> bool:
        """A soft shadow stirs nothing, but in the backdrop it would leave a ghost joined to the rim."""
        shaded = cv2.countNonZero(self.view.shades(self.backdrop, self.scale.threshold))
        return bool(SMALLEST_ARM_AREA * self.edge**2 < shaded < self.view.tone.size / 2)

    def set_apart(self, dice: Sequence[Patch]) -> None:
        """Dice that have been read and lie still are no part of any hand."""
        if cv2.countNonZero(self.intrusion.hand):
            places = np.zeros_like(self.view.tone)
            for die in dice:
                if not self.is_moving(die):
                    die.of(places, WITH_SIDES)[:] = 255
            self._absorb(cv2.bitwise_and(places, self.intrusion.shade))
            self._find_hands()
        self._end_visit(after=0)

    def renew_backdrop(self) -> None:
        if not 1 / MOST_GAIN < self._gain < MOST_GAIN:
            # The light has changed for good; to keep making up for it would crush or clip the tones.
            self._gain = 1.0
            self.view = self.sway.undone(View.of(self.view.seconds, self._grey))
            self._recent.clear()
            self._recent.append(self.view)
        self.backdrop = self.view
        self.intrusion, self.visit = Intrusion.none(self.view), None
        self._brightness = (sample(self._grey) + 1.0) * self._gain
        self.sway.anchor(self.view)

    def watch(self, frame: Frame) -> list[Blur]:
        if not cv2.countNonZero(self.intrusion.hand):
            self._hand_free.append(self.view.seconds)
        self._grey = frame.small
        self.sway.fade(frame.seconds - self.view.seconds)
        self._end_visit(after=GONE)
        self._level(frame.small)
        if self._doze.skips(frame, self.stirred_at, self._gain, self.scale.threshold):
            self.view = self.view.repeated(frame.seconds)
            self._recent.append(self.view)
            return []
        earlier = self._view_before(frame.seconds - STRIDE)
        shaken = View.of(frame.seconds, frame.small, self._gain)
        self.view, moving = self.sway.follow(shaken, earlier, self.backdrop, self.intrusion, self.scale)
        self._forgive_tremor(moving, earlier)
        self._recent.append(self.view)
        self._measure_noise(earlier)
        if cv2.countNonZero(moving) < FEWEST_PIXELS:
            # A hand can creep in or out too slowly to count as moving.
            if frame.seconds - self._searched_at >= SEARCH_EVERY:
                self._find_hands()
            return []
        moved = self._moved_before(frame.seconds)
        self.stirred_at = frame.seconds
        self.moved_at[moving > 0] = frame.seconds
        before = self.intrusion
        self._find_hands()
        blurs = find_blurs(moving, self.view, earlier, self.intrusion.joined(before), self.scale)
        # No steadying is exact, so while the camera shakes a faint blur means nothing.
        return [blur.after(moved, moving) for blur in blurs if blur.bold or self.sway.jump <= 2 * SHAKING]

    def _level(self, grey: Pixels) -> None:
        """Judge the light where no hand is, since one near the camera fills most of the picture."""
        gains = self._brightness / (sample(grey) + 1.0)
        free = gains[sample(self.intrusion.shade) == 0]
        self._gain = quantile(free if len(free) > len(gains) / 10 else gains, 0.5)

    def _moved_before(self, seconds: float) -> Pixels:
        """The last frame that differed may be a few back, since cameras repeat frames."""
        return (self.moved_at > max(self.stirred_at - STRIDE, seconds - LONGEST_GAP)).view(np.uint8)

    def _forgive_tremor(self, moving: Pixels, earlier: View) -> None:
        """No steadying is exact, so rub out what has only shifted a little, if it is known to lie still."""
        self.trembles = False
        for box in changed_boxes(moving, self.scale) if self.sway.is_shaking else ():
            if not only_shifted(box, self.view, earlier):
                continue
            rows, columns = box
            read = any(
                rows.start < die.y < rows.stop and columns.start < die.x < columns.stop
                for die in self.legible
            )
            if read or only_shifted(box, self.view, self.backdrop):
                moving[box] = 0
            else:
                self.trembles = True

    def _find_hands(self) -> None:
        now = self._searched_at = self.view.seconds
        self.intrusion = find_intrusion(self.view, self.backdrop, self.scale, self._lately_moving())
        hand = self.intrusion.hand
        if 0 < cv2.countNonZero(hand) < EVERYWHERE * hand.size:
            self.visit = self.visit or Visit(self.backdrop, self.handled_at.copy(), hand, now, now)
            self.visit.extend(hand, now)
            self.handled_at[hand > 0] = now
        if self.intrusion.settled:
            places = cv2.drawContours(np.zeros_like(hand), self.intrusion.settled, -1, (255,), -1)
            self._absorb(cv2.dilate(places, square(5)))

    def _end_visit(self, after: float) -> None:
        visit = self.visit
        if visit is None or cv2.countNonZero(self.intrusion.hand) or self.view.seconds - visit.until < after:
            return
        self.visit = None
        if visit.is_fleeting:
            self.handled_at = visit.handled_at
        elif visit.was_dice(self.view, self.scale):
            self.handled_at = visit.handled_at
            self.poured.append(visit)

    def _absorb(self, places: Pixels) -> None:
        self.backdrop = View(
            self.backdrop.seconds, cv2.copyTo(self.view.tone, places, self.backdrop.tone.copy())
        )

    def _lately_moving(self) -> Pixels:
        return (self.moved_at > self.view.seconds - SETTLING / 2).view(np.uint8)

    def _view_before(self, seconds: float) -> View:
        return next((view for view in reversed(self._recent) if view.seconds <= seconds), self._recent[0])

    def hand_free_before(self, seconds: float) -> float:
        return next((each for each in reversed(self._hand_free) if each < seconds), NEVER)

    def is_moving(self, patch: Patch) -> bool:
        return bool(np.mean(patch.of(self.moved_at, 0.8) > self.view.seconds - 2 * STRIDE) > 0.2)

    def has_moved(self, patch: Patch, since: float) -> bool:
        """True as well where shake hides the answer."""
        unseen = not patch.share(self.scale.trimmed(np.ones_like(self.view.tone)), 0)
        return unseen or bool(patch.of(self.moved_at).max() >= since)

    def place(self, x: float, y: float, edge: float) -> Patch:
        """Where something in the latest small frame lies in the steadied view."""
        return self.sway.place(Patch(x, y, edge), self._grey.shape)

    def changes_since(self, earlier: View) -> Pixels:
        return self.scale.changes(self.view, earlier)

    def _measure_noise(self, earlier: View) -> None:
        differences = np.sort(cv2.absdiff(sample(self.view.detail), sample(earlier.detail)), axis=None)
        # The mean of the quieter pixels, since a median of whole numbers is too coarse.
        noise = 2 * float(differences[: len(differences) * 3 // 4].mean())
        self._noise += (noise - self._noise) / (len(self._recent) - 1)
