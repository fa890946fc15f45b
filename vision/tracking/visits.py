"""Second thoughts about what reached in. Dice that pour over the rim look like fingers, but a hand leaves."""

from dataclasses import dataclass

import cv2

from vision.frame import Pixels
from vision.tracking.hands import new_things
from vision.tracking.view import Scale, View

# In seconds.
LONGEST_JOLT = 0.15  # no hand is in and out sooner, but a jolt is over
LONGEST_POUR = 1.2

STAYED = 0.65  # of the most that it covered; dice shrink a little as they fall


@dataclass
class Visit:
    """An unbroken time for which something that may be a hand is joined to the picture's rim."""

    before: View
    handled_at: Pixels  # as it was before, in case this proves to be no hand
    reach: Pixels
    since: float
    until: float
    largest: int = 0  # pixels

    def extend(self, hand: Pixels, seconds: float) -> None:
        self.reach = self.reach | hand
        self.largest = max(self.largest, cv2.countNonZero(hand))
        self.until = seconds

    @property
    def is_fleeting(self) -> bool:
        return self.until - self.since < LONGEST_JOLT

    @property
    def is_brief(self) -> bool:
        return self.until - self.since < LONGEST_POUR

    def was_dice(self, after: View, scale: Scale) -> bool:
        stayed = sum(map(cv2.contourArea, new_things(after, self.before, scale)))
        return self.is_brief and stayed > STAYED * self.largest
