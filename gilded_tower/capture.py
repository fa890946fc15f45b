"""From frames to the table. `run` and `replay` both take this step."""

from collections.abc import Callable, Mapping

from gilded_tower.photos import cropped_photo
from table import commands
from table.table import Table
from vision.die import Die
from vision.frame import Frame, Pixels
from vision.sightings import Calmed, Landed, Tumbling
from vision.tracker import Tracker


class Capture:
    """`divert` may take a landing for itself, such as one that teaches, and so keep it out of the log."""

    def __init__(
        self,
        table: Table,
        read: Callable[[Pixels], list[Die]],
        divert: Callable[[Landed], bool] = lambda _: False,
    ) -> None:
        self.tracker = Tracker(read)
        self._table = table
        self._divert = divert

    def see(self, frame: Frame) -> list[int]:
        """The rolls that this frame began or changed."""
        rolls = []
        for sighting in self.tracker.see(frame):
            if isinstance(sighting, Tumbling):
                self._table.submit(commands.Tumbling())
            elif isinstance(sighting, Calmed) or self._divert(sighting):
                self._table.submit(commands.Calmed())
            elif roll_id := self._table.submit(self._landing(sighting)).roll_id:
                rolls.append(roll_id)
        self._table.tick()
        return rolls

    def interrupt(self) -> None:
        """The frames have stopped. Whatever lies in the tray when they return was not seen thrown."""
        self.tracker.reset()
        self._table.submit(commands.Calmed())

    def _landing(self, landed: Landed) -> commands.Landed:
        thrown = [*landed.new.values(), *landed.doubtful.values()]
        return commands.Landed(
            seconds=landed.seconds,
            since=landed.since,
            new=_seen(landed.new),
            doubtful=_seen(landed.doubtful),
            old=_seen(landed.old),
            hand=landed.hand,
            photo=cropped_photo(landed.pixels, thrown, self.tracker.outline) if thrown else None,
        )


def _seen(dice: Mapping[int, Die]) -> tuple[commands.SeenDie, ...]:
    return tuple(commands.SeenDie(track=track, **vars(die)) for track, die in dice.items())
