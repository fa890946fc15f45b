"""Taps on a roll."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.names import Action, Drive, Kind, Resistance
from table.commands.base import Command, DiceCount, Face, Id, InvestigatorId, Revised, Role, Text, Value
from table.commands.declaring import Ability, Helper

DieNumber = Annotated[int, Field(ge=0, le=9999, description="A die's number within its roll.")]


class TypedDie(Value):
    value: Face = Field(strict=True)
    kind: Kind = "standard"


class TypeRoll(Command):
    """Log dice that the camera did not see. Like thrown dice, they go to the armed declaration, if any."""

    dice: tuple[TypedDie, ...] = Field(min_length=1, max_length=6)
    investigator_id: InvestigatorId | None = Field(
        None, description="Use this investigator's declaration, wherever it is in the queue."
    )
    source: Literal["typed", "photo"] = Field("typed", description="`photo` if read from a phone's picture.")


class OnRoll(Revised):
    roll_id: Id


class CorrectDie(OnRoll):
    """Set a die's value or kind. Giving the value it already has confirms it."""

    die: DieNumber
    value: Face | None = None
    kind: Kind | None = None


class AddDie(OnRoll):
    """Add a die that the camera missed."""

    value: Face
    kind: Kind = "standard"


class RemoveDie(OnRoll):
    """Take out something that was not one of the roll's dice."""

    die: DieNumber


class ChooseDice(OnRoll):
    """Answer "which dice count?". The other candidates are taken out."""

    dice: tuple[DieNumber, ...] = Field(max_length=64, description="The candidates that were newly thrown.")


class AcceptDice(OnRoll):
    """Count what landed although it is not the declared pool. The drive spent follows the number of dice."""


class DropAgain(OnRoll):
    """Set these dice aside at no cost, and arm their declaration again."""


class VoidRoll(OnRoll):
    """Strike a roll out, and put the sheets right."""


class RestoreRoll(OnRoll):
    """Count a roll that was voided or set aside."""


class SetNoDice(OnRoll):
    """Say whether two dice were a no-dice roll, in which the lower counts."""

    no_dice: bool = True


class TakeGilded(OnRoll):
    """Trade the outcome down for a drive point, or trade back."""

    take: bool = True


class Resist(OnRoll):
    """Arm a reroll. The resistance is spent when its dice land."""

    source: Resistance | None = Field(None, description="Needed only where resistances are by harm.")
    gilded: bool = Field(True, description="Roll one gilded die, if the action is gilded.")


class ClaimRoll(OnRoll):
    """Say whose roll this was: claim it, move it with its costs, or restate what went into it.

    What is left out comes from that investigator's waiting declaration, else from the roll as it stands.
    A declaration that the roll had used by mistake is armed again.
    """

    investigator_id: InvestigatorId
    action: Action | None = None
    drive: DiceCount | None = Field(None, description="Left out, the extra dice are proposed as drive.")
    assists: tuple[Helper, ...] | None = Field(None, max_length=6)
    train: DiceCount | None = None
    adjustments: Ability | None = None
    reroll_only: bool = Field(False, description="Take only the dice that were mistaken for its resistance.")


class AssistRoll(OnRoll):
    """Pay for one of a claimed roll's extra dice, in place of the roller."""

    helper_id: InvestigatorId
    drive: Drive


class NoteRoll(Command):
    """Write a note on a roll."""

    roll_id: Id
    note: Text


class RevealRoll(Command):
    """Show a hidden roll to everyone."""

    least_role: ClassVar[Role] = "gm"
    roll_id: Id


class DeleteRoll(Command):
    """Erase a roll and its photos for good. Sheets stay as they are; void it first to refund it."""

    least_role: ClassVar[Role] = "gm"
    roll_id: Id
