"""Taps before the dice are dropped."""

from typing import ClassVar

from pydantic import Field

from rules.names import Action, Drive, Stakes
from table.commands.base import Command, DiceCount, Id, InvestigatorId, Revised, Role, Value


class Ability(Value):
    """What an ability does to the roll."""

    add_standard: DiceCount = 0
    add_gilded: DiceCount = 0
    gild: DiceCount = Field(0, description="Dice of the pool that become gilded.")
    pay_from: Drive | None = Field(None, description="Spend this drive instead of the action's.")
    raise_tier: bool = False


class Helper(Value):
    helper: InvestigatorId
    drive: Drive


class Declare(Revised):
    """Join the queue with an action, or restate the declaration already waiting.

    Assists and the GM's stakes and risk dice are kept. Nothing is charged until the dice land.
    """

    investigator_id: InvestigatorId
    action: Action
    drive: DiceCount = Field(0, description="The roller's own drive points.")
    train: DiceCount = Field(0, description="Train dice.")
    adjustments: Ability = Ability()


class CallRoll(Revised):
    """Call for a roll. For someone who has already declared, this sets the stakes and risk dice."""

    least_role: ClassVar[Role] = "gm"
    investigator_ids: tuple[InvestigatorId, ...] = Field(
        (), max_length=24, description="Empty calls everyone who can act."
    )
    action: Action | None = Field(None, description="Left out, each player picks.")
    stakes: Stakes = "normal"
    risk: DiceCount = Field(0, description="Risk dice, under that house rule.")


class OnDeclaration(Command):
    declaration_id: Id


class Withdraw(OnDeclaration):
    """Take a declaration or a resistance out of the queue, at no cost."""


class GoNext(OnDeclaration):
    """Move a declaration to the front of the queue."""


class Assist(OnDeclaration):
    """Offer one drive point for one die of another player's pool."""

    helper_id: InvestigatorId
    drive: Drive


class WithdrawAssist(OnDeclaration):
    """Take an assist back."""

    helper_id: InvestigatorId


class RefuseAssist(OnDeclaration):
    """Turn an assist down. That helper cannot offer again on this declaration."""

    least_role: ClassVar[Role] = "gm"
    helper_id: InvestigatorId
