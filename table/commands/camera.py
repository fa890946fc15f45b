"""What the tower itself reports: the camera and the button."""

from typing import ClassVar, Literal

from pydantic import Field, JsonValue

from rules.names import Kind
from table.commands.base import Command, Face, Role, Value

Doubt = Literal["unreadable", "cocked", "stacked", "covered", "cut-off"]


class TowerCommand(Command):
    least_role: ClassVar[Role] = "tower"


class SeenDie(Value):
    track: int = Field(description="The same for as long as the die lies in the tray.")
    x: float = Field(description="The centre, in the full picture's pixels.")
    y: float
    size: float
    value: Face
    kind: Kind = "standard"
    doubt: Doubt | None = None
    kind_sure: bool = True
    look: str = ""
    own_kinds: dict[str, Kind] = Field({}, description="By the id of an investigator who taught this look.")
    colour: tuple[float, ...] = ()
    portrait: str = ""


class Photo(Value):
    """A cropped picture, and the box of the full picture that it shows."""

    jpeg: bytes = Field(exclude=True, repr=False)
    left: int
    top: int
    width: int = Field(gt=0)
    height: int = Field(gt=0)
    scale: float = Field(1.0, gt=0, description="The photo's pixels per pixel of the full picture.")


class Tumbling(TowerCommand):
    """New dice are moving."""


class Calmed(TowerCommand):
    """What was tumbling left no new die."""


class Landed(TowerCommand):
    """Thrown dice have come to rest. A track in none of the three groups has been lifted."""

    seconds: float = Field(description="By the camera's clock.")
    since: float = Field(description="When the first of these dice was seen to move.")
    new: tuple[SeenDie, ...] = ()
    doubtful: tuple[SeenDie, ...] = Field((), description="Each may be new, or an old one that was knocked.")
    old: tuple[SeenDie, ...] = ()
    hand: bool = Field(False, description="A hand has been in the tray since the previous landing.")
    photo: Photo | None = None


class CameraFault(TowerCommand):
    """The camera has stopped giving pictures."""

    message: str


class CameraRecovered(TowerCommand):
    """The camera gives pictures again."""


class PressButton(TowerCommand):
    """Toggle the latest roll's open choice: the gilded trade, else highest or lowest."""


class Elapse(TowerCommand):
    """Enough time has passed for something to lapse."""


class Remember(TowerCommand):
    """Store a small value that was set on a page, such as the tray's outline. None forgets it."""

    key: str = Field(min_length=1, max_length=64)
    value: JsonValue
