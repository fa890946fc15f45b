"""What a roll comes to: a result, a question, or both."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Literal

from rules.dice import MAX_POOL, Die
from rules.house import HouseRules
from rules.judging import Choices, Result, choices
from rules.names import KINDS, Kind
from rules.pool import Pool
from table.roll import Roll, RolledDie
from table.snapshot import Status

Asking = Literal["which-dice", "unsure-die", "short", "wrong-pool", "too-many"]
Kinds = tuple[Kind, ...]


@dataclass(frozen=True)
class Verdict:
    kinds: Kinds  # of the counted dice, as they are judged
    asking: Asking | None = None
    result: Result | None = None
    offer: Result | None = None  # the other side of the gilded trade
    traded: bool = False
    no_dice: bool = False
    unsure_kinds: tuple[bool, ...] = ()  # per counted die, once the declared pool has had its say

    @property
    def settled(self) -> bool:
        """Whether it is known which dice were rolled, so that their costs are due."""
        return self.asking in (None, "unsure-die")


def status(roll: Roll) -> Status:
    return roll.struck or ("asking" if verdict(roll).asking else "counted")


def result(roll: Roll) -> Result | None:
    return None if roll.struck else verdict(roll).result


def first_verdict(roll: Roll) -> Verdict:
    """What the first attempt's dice gave by themselves, with no trade and no tier raised."""
    first = roll.attempts[0]
    if pool := first.pool:
        first = replace(first, pool=replace(pool, adjustments=replace(pool.adjustments, raise_tier=False)))
    return verdict(replace(roll, attempts=(first,), traded=False))


def fits(dice: Sequence[RolledDie], roller: str | None, pool: Pool, rules: HouseRules) -> bool:
    """Whether these dice could be exactly that pool."""
    return len(dice) == dice_in(pool) and any(_within(kinds, pool) for kinds in _kinds(dice, roller, rules))


def dice_in(pool: Pool) -> int:
    return sum(pool.dice.values())


def unpaid(roll: Roll) -> int:
    """Dice of the first attempt beyond its pool. A no-dice roll's two are free only as a pair."""
    pool, count = roll.pool, len(roll.dice_of(0))
    return max(0, count - pool.size) if pool and count != dice_in(pool) else 0


@lru_cache(maxsize=128)
def verdict(roll: Roll) -> Verdict:
    dice, attempt, roller = roll.counted, roll.attempts[-1], roll.investigator_id
    as_read = tuple(die.kind_for(roller)[0] for die in dice)
    if roll.candidates:
        return Verdict(as_read, "which-dice")
    if len(dice) > MAX_POOL:
        return Verdict(as_read, "too-many")
    if not dice:
        return Verdict(as_read)
    possible = list(_kinds(dice, roller, roll.rules))
    if pool := attempt.pool:
        within = [kinds for kinds in possible if _within(kinds, pool)]
        if within and len(dice) == dice_in(pool):
            possible = within
        elif not attempt.accepted:
            return Verdict(as_read, "short" if within else "wrong-pool")
        elif not pool.dice["gilded"]:
            possible = [_ungilded(kinds, dice) for kinds in possible]
    return _judged(roll, possible)


def _kinds(dice: Sequence[RolledDie], roller: str | None, rules: HouseRules) -> Iterator[Kinds]:
    """Every way these dice's kinds could be, the likeliest first."""
    in_play = KINDS if rules.risk_dice else ("standard", "gilded")
    options = []
    for die in dice:
        kind, sure = die.kind_for(roller)
        kind = kind if kind in in_play else "standard"
        options.append((kind,) if sure else (kind, *(other for other in in_play if other != kind)))
    return product(*options)


def _within(kinds: Kinds, pool: Pool) -> bool:
    return all(kinds.count(kind) <= count for kind, count in pool.dice.items())


def _ungilded(kinds: Kinds, dice: Sequence[RolledDie]) -> Kinds:
    """A gold die that stands in for a standard one wins no point, unless a person insists."""
    return tuple(
        "standard" if kind == "gilded" and not die.kind_told else kind
        for kind, die in zip(kinds, dice, strict=True)
    )


def _judged(roll: Roll, possible: Sequence[Kinds]) -> Verdict:
    dice, pool, kinds = roll.counted, roll.attempts[-1].pool, possible[0]
    no_dice = len(dice) == 2 and (pool.zero if pool else roll.no_dice)
    raised = bool(pool and pool.adjustments.raise_tier)
    unsure_kinds = tuple(len(set(options)) > 1 for options in zip(*possible, strict=True))

    def offered(values: Sequence[int], kinds: Kinds) -> Choices:
        return choices(list(map(Die, values, kinds)), roll.rules, zero=no_dice, raised=raised)

    def taken(offer: Choices) -> Result:
        return offer.trade if roll.traded and offer.trade else offer.best

    shown = offered([die.value for die in dice], kinds)
    outcome, details_in_doubt = taken(shown), False
    # Results rise with every value, so a doubtful die need only be tried at its extremes.
    for values, other_kinds in product(product(*((1, 6) if d.doubt else (d.value,) for d in dice)), possible):
        other = offered(values, other_kinds)
        if taken(other).outcome != outcome.outcome:
            return Verdict(kinds, "unsure-die", no_dice=no_dice, unsure_kinds=unsure_kinds)
        details_in_doubt |= _details(other) != _details(shown)
    if details_in_doubt:
        # With no sheet there is no point to win, so only a likely consequence is worth a question.
        asking: Asking | None = "unsure-die" if pool or outcome.consequence else None
        return Verdict(
            kinds, asking, Result(outcome.outcome, outcome.value), None, False, no_dice, unsure_kinds
        )
    traded = outcome is shown.trade
    return Verdict(kinds, None, outcome, shown.best if traded else shown.trade, traded, no_dice, unsure_kinds)


def _details(offer: Choices) -> tuple[bool, bool, str | None]:
    return offer.best.drive_back, offer.best.consequence, offer.trade.outcome if offer.trade else None
