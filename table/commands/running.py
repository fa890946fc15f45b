"""Taps that run the evening: the circle, game sessions, house rules and the tower's switches."""

from typing import Annotated, ClassVar

from pydantic import Field

from rules.circle import MAX_TRACK, QUESTIONS, KeysFulfilled
from rules.house import HouseRules
from rules.names import Resource
from table.commands.base import Command, InvestigatorId, Name, Revised, Role, Text

OnTrack = Annotated[int, Field(ge=0, le=MAX_TRACK)]


class ByGm(Revised):
    least_role: ClassVar[Role] = "gm"


class EditCircle(ByGm):
    """Change the circle by hand. What is left out stays as it is."""

    name: Name | None = None
    abilities: Text | None = None
    illumination: OnTrack | None = None
    track_length: OnTrack | None = None
    milestones: tuple[OnTrack, ...] | None = Field(None, max_length=MAX_TRACK)
    resources_spent: dict[Resource, OnTrack] | None = None


class TakeCircleAbility(Revised):
    """Take the ability that a full Illumination track earned."""

    ability: Text


class SpendResource(Revised):
    """Spend Stitch, Refresh or Train on one investigator, between assignments."""

    resource: Resource
    investigator_id: InvestigatorId


class StartAssignment(ByGm):
    """Begin an assignment."""

    name: Name = ""


class EndAssignment(ByGm):
    """End the assignment, and award its Illumination."""

    yes_answers: int = Field(ge=0, le=QUESTIONS, description="Of the three Illumination questions.")
    keys: KeysFulfilled = Field(description="How many investigators fulfilled an Illumination Key.")


class StartSession(ByGm):
    """Begin a game session, and with it a new stretch of the log."""

    name: Name = ""


class EndSession(Command):
    """End the night: close the stretch of the log and the game session, if one was started."""

    least_role: ClassVar[Role] = "gm"


class SetRules(ByGm):
    """Set the house rules for rolls to come."""

    rules: HouseRules


class Pause(Command):
    """Stop or resume logging thrown dice."""

    paused: bool = True


class HideNext(Command):
    """Keep the next roll from the LEDs, players and webhooks until it is revealed."""

    least_role: ClassVar[Role] = "gm"
    hide: bool = True


class SetTime(Command):
    """Offer a phone's time. The first offer is taken if the tower's clock is not synchronised."""

    now: float = Field(ge=1.7e9, le=1e10, description="Unix seconds.")


class DismissDamage(Command):
    """Carry on with a new log instead of restoring the copy of a damaged one."""

    least_role: ClassVar[Role] = "gm"
