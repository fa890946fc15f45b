"""What the tracker reports. A die keeps its track number for as long as it lies in the tray."""

from collections.abc import Mapping
from dataclasses import dataclass

from vision.die import Die
from vision.frame import Pixels


@dataclass(frozen=True)
class Tumbling:
    """New dice are moving."""

    seconds: float


@dataclass(frozen=True)
class Calmed:
    """What was reported as tumbling left no new die."""

    seconds: float


@dataclass(frozen=True)
class Landed:
    """Thrown dice have come to rest."""

    seconds: float
    since: float  # when the first of them was seen to move
    new: Mapping[int, Die]  # by track number
    doubtful: Mapping[int, Die]  # new dice knocked old ones: each of these may be either
    old: Mapping[int, Die]  # still lying from before; a track that is in none of the three has been lifted
    hand: bool  # a hand has been in the tray since the previous landing
    pixels: Pixels


Sighting = Tumbling | Calmed | Landed
