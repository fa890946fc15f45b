"""Exact odds of each outcome."""

from fractions import Fraction

from rules.dice import MAX_POOL
from rules.errors import require
from rules.house import QUICKSTART, HouseRules
from rules.names import OUTCOMES, Outcome


def odds(size: int, rules: HouseRules = QUICKSTART, *, raised: bool = False) -> dict[Outcome, Fraction]:
    """The chance of every outcome for a pool of `size` (0 is the no-dice roll), taking the best result."""
    require(0 <= size <= MAX_POOL, f"A pool is zero to six dice, not {size}.")
    ways = _ways(size)
    if not rules.critical_failure:
        ways["failure"] += ways.pop("critical-failure")
    ceiling = OUTCOMES.index("full" if size == 0 or rules.no_critical_success else "critical")
    chances = dict.fromkeys(OUTCOMES, Fraction(0))
    for outcome, count in ways.items():
        chances[OUTCOMES[min(OUTCOMES.index(outcome) + raised, ceiling)]] += Fraction(count, 6 ** (size or 2))
    return chances


def _ways(size: int) -> dict[Outcome, int]:
    if size == 0:
        return {"critical-failure": 1, "failure": 6**2 - 3**2 - 1, "mixed": 3**2 - 1, "full": 1}
    one_six = size * 5 ** (size - 1)
    return {
        "critical-failure": 1,
        "failure": 3**size - 1,
        "mixed": 5**size - 3**size,
        "full": one_six,
        "critical": 6**size - 5**size - one_six,
    }
