"""Taps on an investigator's sheet."""

from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from rules.names import Action, Drive, Harm, Resistance
from rules.sheet import MAX_DRIVE, MAX_GEAR, MAX_HARM_BOXES, MAX_MARKS, Scar
from table.commands.base import Command, Id, InvestigatorId, Name, Revised, Role, Text, Value

Points = Annotated[int, Field(ge=0, le=MAX_DRIVE)]
Few = Annotated[int, Field(ge=0, le=99)]


class DriveFields(Value):
    available: Points | None = Field(None, description="Left out, a full drive stays full.")
    maximum: Points | None = None


class SheetFields(Value):
    """Any part of a sheet. What is left out stays as it is, within a mapping too."""

    name: Name | None = None
    pronouns: Name | None = None
    specialty: Annotated[Name, AfterValidator(str.lower)] | None = None
    style: Text | None = None
    catalyst: Text | None = None
    question: Text | None = None
    connections: Text | None = None
    abilities: Text | None = None
    illumination_keys: Text | None = None
    ratings: dict[Action, Annotated[int, Field(ge=0, le=3)]] | None = None
    gilded: tuple[Action, ...] | None = Field(None, max_length=9)
    drives: dict[Drive, DriveFields] | None = None
    harm_boxes: dict[Harm, Annotated[int, Field(ge=0, le=MAX_HARM_BOXES)]] | None = Field(
        None, description="Resistances, where the house rule has them by harm."
    )
    resisted: dict[Resistance, Annotated[int, Field(ge=0, le=3)]] | None = Field(
        None, description="Resistances spent."
    )
    marks: dict[Harm, Annotated[int, Field(ge=0, le=MAX_MARKS)]] | None = None
    scars: tuple[Scar, ...] | None = Field(None, max_length=12)
    incapacitated: bool | None = None
    retired: bool | None = None
    gear: tuple[Name, ...] | None = Field(None, max_length=MAX_GEAR)
    train_dice: Few | None = None
    train_waiting: Few | None = None
    advancements_due: Few | None = None


class CreateInvestigator(Command):
    """Add an investigator. Only the name is needed."""

    sheet: SheetFields


class SheetFile(Value):
    """An exported sheet."""

    format: Literal["gilded-tower-sheet"]
    version: Literal[1]
    sheet: SheetFields


class ImportSheet(Command):
    """Add an investigator from the text of an exported file."""

    text: str = Field(max_length=200_000)


class OnSheet(Revised):
    investigator_id: InvestigatorId


class EditSheet(OnSheet):
    """Change a sheet by hand. Refused only if a value being changed has itself changed meanwhile."""

    sheet: SheetFields


class TakeMark(OnSheet):
    """Take a mark. On a full track it clears the track, incapacitates and gives a scar."""

    harm: Harm


class ClearMark(OnSheet):
    """Clear one mark."""

    harm: Harm


class DescribeScar(OnSheet):
    """Give a new scar its line of text, and move one point between actions."""

    text: Text
    lowered: Action
    raised: Action


class BringToSafety(OnSheet):
    """End an investigator's incapacity."""


class AddGear(OnSheet):
    """Name one of the assignment's three pieces of gear."""

    name: Name


class Advance(OnSheet):
    """Take two different advancements."""

    action_point: Action | None = None
    drive_points: tuple[Drive, Drive] | None = None
    ability: Text | None = None
    gild: Action | None = None


class RecoverDrive(OnSheet):
    """Restore drive between scenes, under that house rule."""

    least_role: ClassVar[Role] = "gm"
    drive: Drive
    points: int = Field(1, ge=1, le=MAX_DRIVE)


class Retire(OnSheet):
    """Confirm that a fourth scar retires an investigator."""

    least_role: ClassVar[Role] = "gm"


class RemoveInvestigator(OnSheet):
    """Remove a sheet. Its rolls stay in the log, and the removal can be undone."""

    least_role: ClassVar[Role] = "gm"


class UndoChange(Command):
    """Reverse everything that one event did to the sheets and the circle."""

    event_id: Id
