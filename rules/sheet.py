"""An investigator's sheet, and the limits that every sheet keeps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from rules.errors import require
from rules.names import ACTIONS, DRIVES, HARMS, RESISTANCES, ROLE_OF, Action, Drive, Harm, Resistance
from rules.pool import MAX_RATING

MAX_DRIVE = 9
POINTS_PER_RESISTANCE = 3
MAX_HARM_BOXES = 3
MAX_MARKS = 3
MAX_GEAR = 3
RETIRING_SCAR = 4
MAX_NAME = 60
MAX_TEXT = 2000


@dataclass(frozen=True)
class Gauge:
    available: int = 0
    maximum: int = 0

    @property
    def full(self) -> bool:
        return self.available == self.maximum


@dataclass(frozen=True)
class Scar:
    harm: Harm
    text: str = ""  # empty until the player has described it
    lowered: Action | None = None
    raised: Action | None = None


@dataclass(frozen=True)
class Sheet:
    name: str
    pronouns: str = ""
    specialty: str = ""
    style: str = ""
    catalyst: str = ""
    question: str = ""
    connections: str = ""
    abilities: str = ""
    illumination_keys: str = ""
    ratings: Mapping[Action, int] = field(default_factory=lambda: dict.fromkeys(ACTIONS, 0))
    gilded: tuple[Action, ...] = ()
    drives: Mapping[Drive, Gauge] = field(default_factory=lambda: dict.fromkeys(DRIVES, Gauge()))
    harm_boxes: Mapping[Harm, int] = field(default_factory=lambda: dict.fromkeys(HARMS, 0))
    resisted: Mapping[Resistance, int] = field(default_factory=lambda: dict.fromkeys(RESISTANCES, 0))
    marks: Mapping[Harm, int] = field(default_factory=lambda: dict.fromkeys(HARMS, 0))
    scars: tuple[Scar, ...] = ()
    incapacitated: bool = False
    retired: bool = False
    gear: tuple[str, ...] = ()
    train_dice: int = 0  # usable in this game session
    train_waiting: int = 0  # bought for the next one
    advancements_due: int = 0  # full Illumination tracks not yet spent

    def __post_init__(self) -> None:
        self._check_words()
        _require_all("ratings", self.ratings, ACTIONS)
        _require_all("drives", self.drives, DRIVES)
        _require_all("harm_boxes", self.harm_boxes, HARMS)
        _require_all("resisted", self.resisted, RESISTANCES)
        _require_all("marks", self.marks, HARMS)
        for action, rating in self.ratings.items():
            _require_within(f"{action.title()}'s rating", rating, MAX_RATING)
        require(len(set(self.gilded)) == len(self.gilded), "An action is gilded once, no more.")
        for drive, gauge in self.drives.items():
            _require_within(f"{drive.title()}'s maximum", gauge.maximum, MAX_DRIVE)
            _require_within(f"Available {drive.title()}", gauge.available, gauge.maximum)
        for harm in HARMS:
            _require_within(f"The count of {harm.title()} marks", self.marks[harm], MAX_MARKS)
            _require_within(f"The count of {harm.title()} resistances", self.harm_boxes[harm], MAX_HARM_BOXES)
        for source, spent in self.resisted.items():
            _require_within(f"Spent {source.title()} resistance", spent, self.resistance(source).maximum)
        require(len(self.gear) <= MAX_GEAR, "An investigator has three pieces of gear per assignment.")
        require(
            min(self.train_dice, self.train_waiting, self.advancements_due) >= 0,
            "Train dice and advancements cannot be fewer than none.",
        )

    def _check_words(self) -> None:
        require(self.name.strip(), "An investigator needs a name.")
        require(
            not self.specialty or self.specialty in ROLE_OF,
            f"A specialty is one of {', '.join(ROLE_OF)}; not {self.specialty[:MAX_NAME]!r}.",
        )
        require(
            all(len(line) <= MAX_NAME for line in (self.name, self.pronouns, *self.gear)),
            f"A name, pronouns or a piece of gear is {MAX_NAME} characters at most.",
        )
        texts = (self.style, self.catalyst, self.question, self.connections, self.abilities)
        require(
            all(
                len(text) <= MAX_TEXT
                for text in (*texts, self.illumination_keys, *(s.text for s in self.scars))
            ),
            f"A text on a sheet is {MAX_TEXT} characters at most.",
        )

    @property
    def role(self) -> str:
        return ROLE_OF.get(self.specialty, "")

    @property
    def open_scar(self) -> int | None:
        """The index of the first scar that the player has yet to describe."""
        return next((index for index, scar in enumerate(self.scars) if not scar.text), None)

    @property
    def may_retire(self) -> bool:
        return len(self.scars) >= RETIRING_SCAR and not self.retired

    def resistance(self, source: Resistance) -> Gauge:
        boxes = resistance_boxes(self.drives, self.harm_boxes)[source]
        return Gauge(boxes - self.resisted[source], boxes)


def resistance_boxes(drives: Mapping[Drive, Gauge], harm_boxes: Mapping[Harm, int]) -> dict[Resistance, int]:
    boxes: dict[Resistance, int] = {drive: drives[drive].maximum // POINTS_PER_RESISTANCE for drive in DRIVES}
    for harm in HARMS:
        boxes[harm] = harm_boxes[harm]
    return boxes


def _require_all(what: str, given: Collection[str], names: Collection[str]) -> None:
    require(set(given) == set(names), f"A sheet's {what} are exactly: {', '.join(names)}.")


def _require_within(what: str, value: int, most: int) -> None:
    require(0 <= value <= most, f"{what} is 0 to {most}, not {value}.")
