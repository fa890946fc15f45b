"""What may still be done with a roll: the gilded trade, and resistance."""

from collections.abc import Mapping
from typing import Protocol

from rules.errors import IllegalMove, require
from rules.judging import Result
from rules.names import Resistance
from rules.sheet import Sheet
from rules.spending import check_resistance, resistance_sources
from table.roll import Roll
from table.state import Game
from table.verdict import verdict


class Situation(Protocol):
    """A state, or a draft of the next."""

    @property
    def game(self) -> Game: ...
    @property
    def sheets(self) -> Mapping[str, Sheet]: ...
    @property
    def rolls(self) -> Mapping[int, Roll]: ...


def is_open(now: Situation, roll: Roll) -> bool:
    """Until that investigator rolls again; for an unclaimed roll, until anyone does."""
    if roll.struck or roll.id <= now.game.closed_through:
        return False
    later = (other for other in now.rolls.values() if other.id > roll.id and not other.struck)
    return not any(roll.investigator_id in (None, other.investigator_id) for other in later)


def check_trade(now: Situation, roll: Roll) -> Result:
    """The other side of the gilded trade, or the rule that forbids it."""
    judged = verdict(roll)
    require(is_open(now, roll), "The gilded trade closed with the next roll.")
    require(not judged.asking, "Settle the question on this roll first.")
    require(not judged.no_dice, "A no-dice roll gives no choice: the lower die counts.")
    require(
        not roll.rules.gilded_only_when_highest,
        "House rule: a gilded die is taken only when it is the highest.",
    )
    if not judged.offer:
        raise IllegalMove("There is no lower gilded die to trade for.")
    sheet = now.sheets.get(roll.investigator_id or "")
    if sheet and roll.pool and not judged.traded:
        drive = roll.pool.action_drive
        require(not sheet.drives[drive].full, f"{drive.title()} is full, so a trade would win nothing back.")
    return judged.offer


def trade_on_offer(now: Situation, roll: Roll) -> Result | None:
    try:
        return check_trade(now, roll)
    except IllegalMove:
        return None


def check_resist(now: Situation, roll: Roll, source: Resistance) -> None:
    sheet, judged = now.sheets.get(roll.investigator_id or ""), verdict(roll)
    if not (sheet and roll.action):
        raise IllegalMove("Claim the roll first: a resistance comes from a sheet.")
    require(is_open(now, roll), "Resistance closes when that investigator rolls again.")
    if judged.asking or not judged.result:
        raise IllegalMove("Settle the question on this roll first.")
    check_resistance(sheet, roll.action, judged.result.outcome, source, roll.rules)


def resistances_on_offer(now: Situation, roll: Roll) -> tuple[Resistance, ...]:
    offered = []
    for source in resistance_sources(roll.action, roll.rules) if roll.action else ():
        try:
            check_resist(now, roll, source)
        except IllegalMove:
            continue
        offered.append(source)
    return tuple(offered)
