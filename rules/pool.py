"""The dice a player picks up, and where each came from."""

from dataclasses import dataclass

from rules.dice import MAX_POOL
from rules.errors import require
from rules.names import DRIVE_OF, Action, Drive, Kind

MAX_RATING = 3
MAX_GILDED = 3


@dataclass(frozen=True)
class Assist:
    helper: str  # the helping investigator's id
    drive: Drive


@dataclass(frozen=True)
class Adjustments:
    """What an ability does to a roll."""

    add_standard: int = 0
    add_gilded: int = 0
    gild: int = 0
    pay_from: Drive | None = None
    raise_tier: bool = False

    def __post_init__(self) -> None:
        require(min(self.add_standard, self.add_gilded, self.gild) >= 0, "An ability never takes dice away.")


@dataclass(frozen=True)
class Pool:
    action: Action
    rating: int
    gilded_action: bool = False
    drive: int = 0  # the roller's own points
    assists: tuple[Assist, ...] = ()
    train: int = 0
    risk: int = 0
    adjustments: Adjustments = Adjustments()

    def __post_init__(self) -> None:
        require(0 <= self.rating <= MAX_RATING, f"An action is rated 0 to 3, not {self.rating}.")
        require(min(self.drive, self.train, self.risk) >= 0, "Dice are added to a pool, never taken away.")
        helpers = [assist.helper for assist in self.assists]
        require(len(set(helpers)) == len(helpers), "Each other player may assist with one die, no more.")
        require(self.size <= MAX_POOL, f"A pool never exceeds six dice; this would be {self.size}.")
        require(self.dice["gilded"] <= MAX_GILDED, "A pool holds three gilded dice at most.")

    @property
    def size(self) -> int:
        bonus = self.train + self.adjustments.add_standard + self.adjustments.add_gilded
        return self.rating + self.drive + len(self.assists) + bonus + self.risk

    @property
    def room(self) -> int:
        """How many more dice it could take."""
        return MAX_POOL - self.size

    @property
    def zero(self) -> bool:
        """Whether this is the no-dice roll: two dice, the lower counting."""
        return self.size == 0

    @property
    def dice(self) -> dict[Kind, int]:
        """How many dice of each kind to drop."""
        own = 2 if self.zero else self.size - self.risk
        gilding = self.gilded_action + self.adjustments.gild + self.adjustments.add_gilded
        gilded = min(gilding, 1 if self.zero else own)
        return {"standard": own - gilded, "gilded": gilded, "risk": self.risk}

    @property
    def action_drive(self) -> Drive:
        """The drive that a gilded die restores and whose resistance rerolls."""
        return DRIVE_OF[self.action]

    @property
    def paying_drive(self) -> Drive:
        return self.adjustments.pay_from or self.action_drive

    def reroll(self, *, gilded: bool = True) -> "Pool":
        """What a resistance rolls: the rating alone, one die of a gilded action gilded if wished."""
        kept = Adjustments(raise_tier=self.adjustments.raise_tier)
        return Pool(self.action, self.rating, self.gilded_action and gilded, adjustments=kept)
