"""Everything the table knows. A state is never changed: a command makes the next one through a draft."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue

from rules.circle import Circle
from rules.house import QUICKSTART, HouseRules
from rules.sheet import Sheet
from table.roll import Declaration, Roll
from table.snapshot import Damage, SessionView

CIRCLE = "circle"  # stands where an investigator's id would


@dataclass
class Game:
    """The small stored part, rewritten by every event."""

    revision: int = 0
    last_roll: int = 0
    last_throw: int = 0
    last_session: int = 0
    last_declaration: int = 0
    latest: int | None = None  # the roll last thrown on: after a resistance, not the newest
    closed_through: int = 0  # rolls up to here belong to a game session that is over
    rules: HouseRules = QUICKSTART
    queue: tuple[Declaration, ...] = ()
    hide_next: bool = False
    session_name: str = ""
    damage: Damage | None = None
    changed: Mapping[str, int] = field(default_factory=dict)  # the revision of "subject.path"

    @property
    def armed(self) -> Declaration | None:
        return next((declaration for declaration in self.queue if declaration.pool), None)

    def waiting(self, investigator_id: str, *, resistance: bool = False) -> Declaration | None:
        theirs = (each for each in self.queue if each.investigator_id == investigator_id)
        return next((each for each in theirs if bool(each.resists) == resistance), None)


@dataclass(frozen=True)
class Tray:
    """The last landing, while later dice may still belong to its roll."""

    roll_id: int
    at: float  # monotonic
    seconds: float | None = None  # by the camera's clock; None for typed dice
    tracks: frozenset[int] = frozenset()
    shared: bool = False  # dice of earlier rolls were lying there too


@dataclass
class Live:
    """What a restart forgets."""

    paused: bool = False
    tumbling: bool = False
    lit: bool = False  # the latest roll was thrown since the start
    camera_fault: str | None = None
    tray: Tray | None = None
    # By track, the hidden rolls that a die may be from. None until a landing has shown what lies in the tray.
    hidden_dice: Mapping[int, frozenset[int]] | None = None
    awaiting_dice: bool = False  # a short pool has not begun to ask
    queue_touched: float = 0.0  # monotonic
    session: SessionView | None = None
    session_touched: float = 0.0
    first_session: int | None = None  # since the start
    phone_offset: float | None = None  # a phone's time minus the monotonic clock


@dataclass(frozen=True)
class State:
    game: Game = field(default_factory=Game)
    circle: Circle = field(default_factory=Circle)
    sheets: Mapping[str, Sheet] = field(default_factory=dict)
    rolls: Mapping[int, Roll] = field(default_factory=dict)  # only those still in play
    remembered: Mapping[str, JsonValue] = field(default_factory=dict)
    live: Live = field(default_factory=Live)


@dataclass(frozen=True)
class Moment:
    monotonic: float
    wall: float
    wants_time: bool = False
