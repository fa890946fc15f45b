"""What one command leaves for the log."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue

from rules.circle import Circle
from rules.sheet import Sheet
from table.commands import Command, Landed, Receipt
from table.roll import Entry, Roll, Throw
from table.state import Game


@dataclass(frozen=True)
class Change:
    """One value of a sheet, before and after."""

    subject: str
    path: str  # empty for the whole sheet, which is None where it does not exist
    before: JsonValue
    after: JsonValue
    cause: str = ""  # the event's summary, unless given
    roll_id: int | None = None
    entry: Entry | None = None  # as this change left it


@dataclass(frozen=True)
class Session:
    id: int
    name: str
    assignment: str
    started: float


@dataclass(frozen=True)
class Record:
    command: Command
    receipt: Receipt
    summary: str
    at: float
    game: Game
    in_play: tuple[int, ...]
    rolls: tuple[Roll, ...]
    sheets: Mapping[str, Sheet | Circle | None]
    changes: tuple[Change, ...]
    remembered: Mapping[str, JsonValue]
    throw: tuple[Throw, Landed] | None = None
    session: Session | None = None  # begun, or put under an assignment
    ended: int | None = None
    erased: Roll | None = None
    undoes: int | None = None
    retimed: tuple[int, float] | None = None  # from this session on, times move by so many seconds


@dataclass(frozen=True)
class PastEvent:
    id: int
    at: float
    command: str
    changes: tuple[Change, ...]
    undone: bool
    undoes: int | None
