"""Frames through the tower's own loop, on a table in memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gilded_tower.capture import Capture
from table.snapshot import RollView
from table.table import Table
from vision.die import Die
from vision.frame import Frame, Pixels
from vision.reader import Reader


@dataclass(frozen=True)
class Replayed:
    frame: int  # the index at which the roll took its final form
    roll: RollView


def replay(frames: Iterable[Frame], read: Callable[[Pixels], list[Die]] | None = None) -> list[Replayed]:
    seconds = 0.0
    last_changed: dict[int, int] = {}
    with Table(None, monotonic=lambda: seconds) as table:
        capture = Capture(table, read or Reader().read)
        for index, frame in enumerate(frames):
            seconds = frame.seconds
            last_changed |= dict.fromkeys(capture.see(frame), index)
        return [Replayed(index, table.roll(roll_id)) for roll_id, index in last_changed.items()]
