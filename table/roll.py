"""A roll and a declaration as they are stored. A field's default is part of the stored format."""

from dataclasses import dataclass
from typing import Literal

from rules.house import QUICKSTART, HouseRules
from rules.names import Action, Drive, Kind, Resistance, Stakes
from rules.pool import Pool
from table.commands.camera import Doubt
from table.snapshot import Mark, Source, Standing, Why


@dataclass(frozen=True)
class Declaration:
    id: int
    investigator_id: str
    pool: Pool | None  # None until a called player picks an action
    first_roll: int  # the id that the next roll had when this was declared
    called: bool = False
    stakes: Stakes = "normal"
    risk: int = 0
    refused_helpers: tuple[str, ...] = ()
    resists: int | None = None  # the roll to reroll
    resistance: Resistance | None = None


@dataclass(frozen=True)
class Throw:
    id: int
    why: Why
    attempt: int = 0
    photo: str | None = None  # the file's name
    left: int = 0  # the photo's box in the camera's pixels
    top: int = 0
    width: int = 0
    height: int = 0
    scale: float = 1.0


@dataclass(frozen=True)
class Reading:
    """What the camera made of a die."""

    throw_id: int
    track: int
    x: float
    y: float
    size: float
    value: int
    kind: Kind = "standard"
    doubt: Doubt | None = None
    kind_sure: bool = True
    look: str = ""
    own_kinds: tuple[tuple[str, Kind], ...] = ()


@dataclass(frozen=True)
class RolledDie:
    value: int
    kind: Kind = "standard"
    number: int = 0
    attempt: int = 0
    standing: Standing = "counted"
    reading: Reading | None = None
    value_told: bool = False  # by a correction
    kind_told: bool = False
    mark: Mark | None = None  # on the roll's latest photo
    secret: bool = False  # a candidate that may be a die of another, hidden roll

    @property
    def doubt(self) -> Doubt | None:
        return self.reading.doubt if self.reading and not self.value_told else None

    def read_kind(self, roller: str | None) -> Kind | None:
        """What the camera took it for, by this investigator's own dice before the table's."""
        return dict(self.reading.own_kinds).get(roller or "", self.reading.kind) if self.reading else None

    def misread(self, roller: str | None) -> bool:
        """Whether a person overruled the camera. A kind that the pool decides is no misreading."""
        if not self.reading:
            return False
        return self.value != self.reading.value or (self.kind_told and self.kind != self.read_kind(roller))

    def kind_for(self, roller: str | None) -> tuple[Kind, bool]:
        """The kind on this investigator's roll, and whether that is sure."""
        if self.kind_told or not self.reading:
            return self.kind, True
        own = dict(self.reading.own_kinds).get(roller or "")
        return (own, True) if own else (self.kind, self.reading.kind_sure)


@dataclass(frozen=True)
class Attempt:
    """The first throw of a pool, or its reroll by a resistance."""

    pool: Pool | None = None
    declaration: Declaration | None = None  # kept so that it can be armed again
    resistance: Resistance | None = None
    accepted: bool = False  # a person said that these dice count, whatever the pool


@dataclass(frozen=True)
class Account:
    """A count on a sheet, and why a roll moves it."""

    investigator_id: str
    reason: Literal["drive", "assist", "gilded", "train", "resistance"]
    drive: Drive | None = None
    resistance: Resistance | None = None


@dataclass(frozen=True)
class Entry:
    account: Account
    due: int  # gained, or if negative spent
    posted: int  # what the sheet took of that: less after a clamp or an undo
    undone: bool = False


@dataclass(frozen=True)
class Roll:
    id: int
    session_id: int
    at: float
    source: Source
    revision: int = 0
    rules: HouseRules = QUICKSTART
    assignment: str = ""
    investigator_id: str | None = None
    investigator: str | None = None
    stakes: Stakes = "normal"
    action_guessed: bool = False  # moved to this investigator with no action given
    attempts: tuple[Attempt, ...] = (Attempt(),)
    throws: tuple[Throw, ...] = ()
    dice: tuple[RolledDie, ...] = ()
    no_dice: bool = False  # the switch on an unclaimed roll; a claimed one follows its pool
    traded: bool = False
    hidden: bool = False
    withheld: bool = False  # hidden only until the GM has said which dice count
    struck: Literal["void", "set-aside"] | None = None
    ledger: tuple[Entry, ...] = ()
    remarks: tuple[str, ...] = ()
    note: str = ""

    @property
    def pool(self) -> Pool | None:
        return self.attempts[0].pool

    @property
    def action(self) -> Action | None:
        return self.pool.action if self.pool else None

    @property
    def rerolls(self) -> int:
        """Also the number of the final attempt."""
        return len(self.attempts) - 1

    @property
    def counted(self) -> tuple[RolledDie, ...]:
        return self.dice_of(self.rerolls)

    @property
    def candidates(self) -> tuple[RolledDie, ...]:
        return self.dice_of(self.rerolls, "candidate")

    @property
    def hidden_by_gm(self) -> bool:
        return self.hidden and not self.withheld

    @property
    def has_secret_dice(self) -> bool:
        return any(die.secret for die in self.dice)

    def dice_of(self, attempt: int, standing: Standing = "counted") -> tuple[RolledDie, ...]:
        return tuple(die for die in self.dice if die.attempt == attempt and die.standing == standing)
