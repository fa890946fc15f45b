"""What LEDs and pages render. Nothing here is secret, and the public one holds nothing of a hidden roll."""

from typing import Literal

from pydantic import Field

from rules.circle import Circle
from rules.house import HouseRules
from rules.judging import Result
from rules.names import Action, Drive, Harm, Kind, Outcome, Resistance, Resource, Stakes
from rules.pool import Pool
from rules.sheet import Gauge, Sheet
from table.commands.base import Value
from table.commands.camera import Doubt

Light = Literal["off", "steady", "slow", "fast"]
Source = Literal["camera", "typed", "photo"]
Status = Literal["counted", "asking", "set-aside", "void"]
Standing = Literal["counted", "candidate", "replaced", "removed"]
Why = Literal["first", "straggler", "redrop", "resist"]


class Lights(Value):
    red: Light = "off"
    amber: Light = "off"
    green: Light = "off"
    gold: Light = "off"
    blue: Light = "off"


class Mark(Value):
    """Where a die is on the roll's photo: `x` and `size` as fractions of its width, `y` of its height."""

    x: float
    y: float
    size: float


class DieView(Value):
    number: int
    value: int
    kind: Kind
    sure: bool
    doubt: Doubt | None = Field(description="Why the value is unsure, until somebody confirms it.")
    kind_sure: bool
    taken: bool = Field(description="The die that gives the result.")
    corrected: bool
    attempt: int = Field(description="0, then one more for each resistance.")
    standing: Standing
    x: float | None = Field(description="The centre in the camera's pixels; null for a typed die.")
    y: float | None
    mark: Mark | None


class PhotoView(Value):
    throw_id: int
    why: Why
    width: int
    height: int


class Question(Value):
    kind: Literal["which-dice", "unsure-die", "short", "wrong-pool", "too-many"]
    text: str
    dice: tuple[int, ...] = Field((), description="The numbers of the dice it is about.")
    waiting: bool = Field(False, description="A short pool's first seconds: dice are due, not a tap.")
    can_accept: bool = Field(False, description="`accept-dice` would be allowed.")
    fits: tuple[str, ...] = Field((), description="Other investigators whose waiting pool these dice are.")


class RollLine(Value):
    """A roll in brief."""

    id: int
    status: Status
    hidden: bool
    investigator_id: str | None
    investigator: str | None
    action: Action | None
    faces: tuple[tuple[int, Kind], ...]
    outcome: Outcome | None
    outcome_text: str | None


class RollView(Value):
    id: int
    revision: int
    at: float = Field(description="Unix seconds.")
    session_id: int
    source: Source
    status: Status
    hidden: bool
    saved: bool
    investigator_id: str | None
    investigator: str | None
    action: Action | None
    stakes: Stakes
    pool: Pool | None = Field(description="What was declared or claimed, before any resistance.")
    unexplained: int = Field(description="Dice beyond that pool, for which nobody has paid.")
    rules: HouseRules
    dice: tuple[DieView, ...] = Field(description="The dice that count.")
    other_dice: tuple[DieView, ...] = Field(description="Candidates, and dice replaced, removed or rerolled.")
    outcome: Outcome | None = Field(description="Null without a legal pool, or if a doubt could change it.")
    outcome_text: str | None
    value: int | None
    consequence: bool
    gilded_taken: bool
    traded: bool = Field(description="The outcome was traded down for the gilded die.")
    trade: Result | None = Field(description="On offer by `take-gilded`: the trade, or the way back.")
    no_dice: bool
    switch: Result | None = Field(description="What `set-no-dice` would turn two undeclared dice into.")
    open: bool = Field(description="The trade and resistance have not closed.")
    resist_with: tuple[Resistance, ...] = Field(description="The resistances that could be spent on it now.")
    resisted_with: tuple[Resistance, ...]
    question: Question | None
    photo: PhotoView | None = Field(description="The latest, to which the dice's marks refer.")
    photos: tuple[PhotoView, ...]
    remarks: tuple[str, ...] = Field(description="What the last change could not put right on the sheets.")
    note: str


class DeclarationView(Value):
    id: int
    investigator_id: str
    investigator: str
    action: Action | None = Field(description="Null while a called player has yet to pick.")
    called: bool
    stakes: Stakes
    risk: int
    pool: Pool | None
    dice: dict[Kind, int]
    dice_text: str
    odds: dict[Outcome, float]
    refused_helpers: tuple[str, ...]
    resists: int | None = Field(description="The roll that this rerolls.")


class InvestigatorView(Value):
    id: str
    name: str
    drives: dict[Drive, Gauge]
    resistances: dict[Resistance, Gauge] = Field(description="By drive or by harm, as the rules have it.")
    marks: dict[Harm, int]
    incapacitated: bool
    retired: bool
    revision: int = Field(description="When anything on the sheet last changed.")
    roll_id: int | None = Field(description="Their latest roll, while it is open.")
    sheet: Sheet = Field(exclude=True)  # for pages rendered here; its prose would swell every event


class SessionView(Value):
    id: int
    name: str
    started: float


class Damage(Value):
    """A corrupt database was set aside. Paths are within the data folder."""

    set_aside: str
    last_copy: str | None


class Snapshot(Value):
    version: int = Field(description="Rises with every snapshot, until the tower restarts.")
    revision: int = Field(description="Rises with every stored change. Send it with a command.")
    lights: Lights
    tumbling: bool
    paused: bool
    hide_next: bool
    camera_fault: str | None
    storage_fault: str | None
    unsaved: int = Field(description="Throws waiting in memory for the disk.")
    lost: int = Field(description="Throws that could not wait any longer.")
    damage: Damage | None = Field(description="For the GM only.")
    wants_time: bool = Field(description="The clock is not synchronised: send `set-time`.")
    latest: RollView | None = Field(description="The roll last thrown, unless it is hidden.")
    latest_hidden: bool
    open_rolls: tuple[RollView, ...] = Field(
        exclude=True, description="Each investigator's latest, those with a question, and hidden ones."
    )
    recent: tuple[RollLine, ...] = Field(description="Newest first.")
    armed: DeclarationView | None
    queue: tuple[DeclarationView, ...] = Field(description="In order, the armed one included.")
    investigators: tuple[InvestigatorView, ...]
    circle: Circle = Field(exclude=True)
    resources: dict[Resource, Gauge]
    rules: HouseRules
    session: SessionView | None = Field(description="The stretch of the log that the next roll joins.")

    def investigator(self, investigator_id: str) -> InvestigatorView | None:
        return next((each for each in self.investigators if each.id == investigator_id), None)

    def declaration_of(self, investigator_id: str) -> DeclarationView | None:
        return next((each for each in self.queue if each.investigator_id == investigator_id), None)

    def roll(self, roll_id: int | None) -> RollView | None:
        """The latest or an open roll."""
        return next((each for each in (self.latest, *self.open_rolls) if each and each.id == roll_id), None)


class ChangeView(Value):
    """What one event did to the sheets."""

    event_id: int
    at: float
    cause: str
    roll_id: int | None
    lines: tuple[str, ...] = Field(description='Such as "Kat: Nerve 3 → 2".')
    undone: bool


class Correction(Value):
    """A person told the tower what a thrown die really showed."""

    value: int
    read_value: int
    doubt: Doubt | None
    portrait: str
    colour: tuple[float, ...]
    look: str
