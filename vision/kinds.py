"""Standard, gilded or risk: by what was taught, else by the default."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from vision.colour import Colour, body_colours, distances
from vision.die import Die, Kind
from vision.frame import Pixels
from vision.looks import gilded_by_default, look_name

ALIKE = 1.0  # colours nearer than this are one look
RELATED = 2.0  # up to here the nearest look is still a better guess than the default
CLEAR_LEAD = 0.35  # by how much the nearest kind must beat the next


@dataclass(frozen=True)
class Look:
    """Dice of one colour, taught as one kind. An owner's looks count on that owner's rolls only."""

    id: int
    kind: Kind
    name: str
    colours: tuple[Colour, ...]
    owner: str | None = None

    def __str__(self) -> str:
        return f"{self.name} dice are {self.kind}"


def with_kinds(pixels: Pixels, dice: Sequence[Die], looks: Sequence[Look] = ()) -> list[Die]:
    if not dice:
        return []
    colours = body_colours(pixels, dice)
    gaps = _gaps(colours, looks)
    judged = []
    for index, (die, colour) in enumerate(zip(dice, colours, strict=True)):
        nearest: dict[str | None, dict[Kind, float]] = {}
        for look, to_look in zip(looks, gaps, strict=True):
            by_kind = nearest.setdefault(look.owner, {})
            by_kind[look.kind] = min(to_look[index], by_kind.get(look.kind, to_look[index]))
        gold, plainly = gilded_by_default(colour)
        kind, sure = _table_kind("gilded" if gold else "standard", plainly, nearest.pop(None, {}))
        own = {
            owner: match for owner, by_kind in nearest.items() if owner and (match := _clear_match(by_kind))
        }
        judged.append(
            replace(
                die, kind=kind, kind_sure=sure, colour=colour, look=look_name(colour, gold), own_kinds=own
            )
        )
    return judged


def _gaps(colours: Sequence[Colour], looks: Sequence[Look]) -> list[list[float]]:
    """For each look, how far each colour is from the nearest of its own."""
    if not looks:
        return []
    each = distances([colour for look in looks for colour in look.colours], colours)
    starts = accumulate((len(look.colours) for look in looks[:-1]), initial=0)
    gaps: list[list[float]] = np.minimum.reduceat(each, list(starts)).tolist()
    return gaps


def _clear_match(gaps: dict[Kind, float]) -> Kind | None:
    if not gaps:
        return None
    best, *others = sorted(gaps, key=gaps.__getitem__)
    clear = gaps[best] < ALIKE and all(gaps[other] - gaps[best] > CLEAR_LEAD for other in others)
    return best if clear else None


def _table_kind(default: Kind, sure: bool, gaps: dict[Kind, float]) -> tuple[Kind, bool]:
    if not gaps:
        return default, sure
    if match := _clear_match(gaps):
        return match, True
    nearest = min(gaps, key=gaps.__getitem__)
    if default not in gaps and gaps[nearest] >= ALIKE:
        # Teaching one kind says nothing against the default for another.
        return default, sure and gaps[nearest] > ALIKE + CLEAR_LEAD
    return (nearest if gaps[nearest] < RELATED else default), False
