"""The camera sees only the top of a stack, so the die beneath is recorded unseen, as one more in doubt."""

import math
from collections.abc import Sequence

from table.commands import Landed, SeenDie
from table.roll import Roll, RolledDie
from table.state import Tray


def with_covered(landed: Landed) -> Landed:
    groups = {"new": landed.new, "doubtful": landed.doubtful, "old": landed.old}
    return landed.model_copy(update={name: (*dice, *_covered(dice)) for name, dice in groups.items()})


def uncovered(roll: Roll, tray: Tray, landed: Landed) -> dict[RolledDie, SeenDie]:
    """The roll's covered dice that have come into sight, and what the camera now makes of each."""
    unknown = [seen for seen in landed.old if seen.track not in tray.tracks and seen.doubt != "covered"]
    return {
        die: seen
        for die in roll.counted
        for seen in unknown
        if die.doubt == "covered"
        and die.reading
        and math.dist((seen.x, seen.y), (die.reading.x, die.reading.y)) < die.reading.size
    }


def _covered(dice: Sequence[SeenDie]) -> list[SeenDie]:
    """Each takes its place from the die above, and a track that the camera never gives."""
    return [
        SeenDie(track=-top.track, x=top.x, y=top.y, size=top.size, value=1, doubt="covered", kind_sure=False)
        for top in dice
        if top.doubt == "stacked"
    ]
