"""Dice and outcomes as the commands print them."""

from collections.abc import Sequence
from typing import Protocol

from rules.house import QUICKSTART
from rules.names import Outcome
from rules.wording import word
from vision.die import label


class PlacedDie(Protocol):
    """A die from the reader or from the table."""

    @property
    def x(self) -> float | None: ...
    @property
    def y(self) -> float | None: ...
    @property
    def value(self) -> int: ...
    @property
    def kind(self) -> str: ...
    @property
    def sure(self) -> bool: ...


def die_json(die: PlacedDie) -> dict[str, object]:
    x, y = (None if place is None else round(place, 1) for place in (die.x, die.y))
    return {"x": x, "y": y, "value": die.value, "kind": die.kind, "sure": die.sure}


def roll_line(dice: Sequence[PlacedDie], outcome: Outcome | None) -> str:
    if not dice:
        return "no dice"
    faces = " ".join(label(die.value, die.kind, die.sure) for die in sorted(dice, key=lambda die: die.value))
    return f"{faces}  {word(outcome, QUICKSTART) if outcome else 'No outcome'}"
