"""A drawn tray in front of the real reader, tracker and table."""

from itertools import chain

import cv2
import numpy as np

from device.cameras.camera import shrink
from gilded_tower.capture import Capture
from table import commands
from table.table import Table
from vision.frame import Frame
from vision.reader import Reader
from vision.render.scene import Scene

GRAIN = 1.5  # a small camera's noise in the small frame, in grey levels


class Tabletop:
    def __init__(self, seed=0, read=None):
        self.scene = Scene(seed)
        self.table = Table(None, monotonic=lambda: self.scene.seconds)
        self.capture = Capture(self.table, read or Reader().read)
        self.shown_at = {}  # by roll, when the camera last changed it
        self._rng = np.random.default_rng(seed)
        self._grain = self._rng.normal(0, GRAIN, (16, 240, 320)).round().astype(np.int8)
        self._player = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.table.close()

    def play(self, *actions, then=0.4):
        """Film the actions, and `then` seconds of stillness."""
        for seconds, picture in chain(*actions, self.scene.wait(then)):
            small = cv2.add(shrink(picture), self._rng.choice(self._grain), dtype=cv2.CV_8U)
            changed = self.capture.see(Frame(seconds, small, lambda picture=picture: picture))
            self.shown_at |= dict.fromkeys(changed, seconds)

    def declare(self, standard):
        """Declare a pool of this many dice."""
        if self._player is None:
            created = self.table.submit(commands.CreateInvestigator(sheet={"name": "Odile"}))
            self._player = created.investigator_id
        ability = commands.Ability(add_standard=standard)
        self.tap(commands.Declare, investigator_id=self._player, action="survey", adjustments=ability)

    def tap(self, command, **fields):
        return self.table.submit(command(revision=self.table.snapshot.revision, **fields))

    @property
    def latest(self):
        return self.table.snapshot.latest

    @property
    def rolls(self):
        return [faces(self.table.roll(roll_id).dice) for roll_id in self.shown_at]


def faces(dice):
    """Such as "3 6 g5", in order."""
    return " ".join(sorted(f"{'g' * (die.kind == 'gilded')}{die.value}" for die in dice))
