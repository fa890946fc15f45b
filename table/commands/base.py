"""What all commands share."""

import re
import secrets
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from rules.sheet import MAX_NAME, MAX_TEXT

# Lowest first. "tower" is the program itself: no key grants it.
Role = Literal["view", "player", "gm", "tower"]
ROLES: tuple[Role, ...] = ("view", "player", "gm", "tower")

LARGEST_ID = 2**53 - 1  # what JavaScript and SQLite both hold exactly

Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]
InvestigatorId = Annotated[str, Field(pattern=r"^[0-9a-f]{1,16}$", description="An investigator's id.")]
Face = Annotated[int, Field(ge=1, le=6, description="The value on top.")]
DiceCount = Annotated[int, Field(ge=0, le=6)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=MAX_NAME),
    AfterValidator(lambda name: " ".join(name.split())),  # one line, whatever was pasted
]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT)]


def outranks(role: Role, least: Role) -> bool:
    """Whether `role` may do what `least` may."""
    return ROLES.index(role) >= ROLES.index(least)


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Command(Value):
    least_role: ClassVar[Role] = "player"

    request_id: str = Field(
        default_factory=lambda: secrets.token_hex(12),
        pattern=r"^[A-Za-z0-9_.:-]{1,64}$",
        description="Unique to this tap. A repeat is answered as the first was, and changes nothing.",
    )

    @classmethod
    def command_name(cls) -> str:
        """For example `void-roll`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()


class Revised(Command):
    revision: int = Field(
        ge=0,
        le=LARGEST_ID,
        description="Of the snapshot the sender saw. Refused if what it acts on has changed since.",
    )


class Receipt(Value):
    """What came of a command."""

    revision: int = Field(description="The table's revision once the command was applied.")
    roll_id: int | None = None
    investigator_id: str | None = None
    declaration_id: int | None = None
    remarks: tuple[str, ...] = Field((), description="What the sender should know, such as a clamped refund.")
    repeated: bool = Field(False, description="The request had been applied before.")
