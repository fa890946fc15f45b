"""From the dice that landed to a result."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.dice import MAX_POOL, Die
from rules.errors import require
from rules.house import QUICKSTART, HouseRules
from rules.names import OUTCOMES, SUCCESSES, Outcome


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    value: int  # the face that counts
    drive_back: bool = False  # a gilded die was taken
    consequence: bool = False  # a risk die led a success


@dataclass(frozen=True)
class Choices:
    best: Result  # the best outcome, by a gilded die where that costs nothing
    trade: Result | None = None  # a worse outcome that wins a drive point back


def choices(
    dice: Sequence[Die], rules: HouseRules = QUICKSTART, *, zero: bool = False, raised: bool = False
) -> Choices:
    """Every result the player may take. `zero` is the no-dice roll; `raised` lifts the outcome a tier."""
    if zero:
        require(len(dice) == 2, f"A no-dice roll is two dice, of which the lower counts, not {len(dice)}.")
    require(1 <= len(dice) <= MAX_POOL, f"A pool is one to six dice, not {len(dice)}.")
    values = [die.value for die in dice]
    lead = min(values) if zero else max(values)
    risk_leads = rules.risk_dice and all(die.kind == "risk" for die in dice if die.value == lead)
    ceiling: Outcome = "full" if zero or rules.no_critical_success else "critical"

    def taking(value: int, gilded: bool) -> Result:
        tier = OUTCOMES.index(_outcome(value, values, rules)) + raised
        outcome = OUTCOMES[min(tier, OUTCOMES.index(ceiling))]
        return Result(outcome, value, gilded, risk_leads and outcome in SUCCESSES)

    gilded_values = [die.value for die in dice if die.kind == "gilded"]
    best = taking(lead, lead in gilded_values)
    if best.drive_back or not gilded_values or zero or rules.gilded_only_when_highest:
        return Choices(best)
    lower = taking(max(gilded_values), True)
    return Choices(lower) if lower.outcome == best.outcome else Choices(best, lower)


def judge(
    dice: Sequence[Die],
    rules: HouseRules = QUICKSTART,
    *,
    zero: bool = False,
    raised: bool = False,
    take_gilded: bool = False,
) -> Result:
    """The best result, or with `take_gilded` the gilded die's whatever it costs."""
    offered = choices(dice, rules, zero=zero, raised=raised)
    if not take_gilded or offered.best.drive_back:
        return offered.best
    require(any(die.kind == "gilded" for die in dice), "There is no gilded die to take.")
    require(not zero, "A no-dice roll gives no choice: the lower die counts.")
    require(offered.trade, "House rule: a gilded die is taken only when it is the highest.")
    return offered.trade or offered.best


def _outcome(taken: int, values: Sequence[int], rules: HouseRules) -> Outcome:
    if taken == 6:
        return "critical" if values.count(6) > 1 else "full"
    if taken >= 4:
        return "mixed"
    return "critical-failure" if rules.critical_failure and max(values) == 1 else "failure"
