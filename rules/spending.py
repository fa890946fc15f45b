"""What a roll asks of a sheet: drive, Train dice and resistances."""

from collections.abc import Mapping
from dataclasses import replace

from rules.errors import require
from rules.house import HouseRules
from rules.names import DRIVE_OF, HARMS, SUCCESSES, Action, Drive, Outcome, Resistance
from rules.pool import Pool
from rules.sheet import Gauge, Sheet
from rules.wording import word


def base_pool(sheet: Sheet, action: Action) -> Pool:
    """The action's own dice. Add to it with `dataclasses.replace`, which refuses a pool past six."""
    return Pool(action, sheet.ratings[action], action in sheet.gilded)


def check_can_act(sheet: Sheet) -> None:
    require(not sheet.retired, f"{sheet.name} has retired.")
    require(not sheet.incapacitated, f"{sheet.name} is incapacitated until brought to safety.")


def check_pool(pool: Pool, roller: str, sheets: Mapping[str, Sheet], rules: HouseRules) -> None:
    """Refuse a pool that the roller or a helper cannot pay for. `sheets` is by investigator id."""
    sheet = sheets[roller]
    check_can_act(sheet)
    _check_drive(sheet, pool.paying_drive, pool.drive)
    require(pool.train <= sheet.train_dice, f"{sheet.name} has no Train die left for this game session.")
    require(rules.risk_dice or not pool.risk, "Risk dice are a house rule, and it is off.")
    for assist in pool.assists:
        require(assist.helper != roller, "Only another player can assist.")
        check_can_act(sheets[assist.helper])
        _check_drive(sheets[assist.helper], assist.drive, 1)


def resistance_sources(action: Action, rules: HouseRules) -> tuple[Resistance, ...]:
    return HARMS if rules.resistance_by_harm else (DRIVE_OF[action],)


def check_resistance(
    sheet: Sheet, action: Action, outcome: Outcome, source: Resistance, rules: HouseRules
) -> None:
    """Refuse a resistance that the rules or the sheet do not allow against this result."""
    check_can_act(sheet)
    require(
        not (rules.resist_failures_only and outcome in SUCCESSES), "House rule: only a failure is resisted."
    )
    sources = resistance_sources(action, rules)
    names = " or ".join(word(name, rules) for name in sources)
    require(source in sources, f"{action.title()} is resisted with {names}.")
    require(sheet.resistance(source).available, f"{sheet.name} has no {word(source, rules)} resistance left.")


def shift_drive(sheet: Sheet, drive: Drive, points: int) -> Sheet:
    """Gain (or, if negative, lose) available points, stopping at empty and at the maximum."""
    gauge = sheet.drives[drive]
    shifted = Gauge(max(0, min(gauge.maximum, gauge.available + points)), gauge.maximum)
    return replace(sheet, drives={**sheet.drives, drive: shifted})


def shift_resistance(sheet: Sheet, source: Resistance, count: int) -> Sheet:
    """Regain (or, if negative, spend) resistances, stopping at none and at the maximum."""
    spent = max(0, min(sheet.resistance(source).maximum, sheet.resisted[source] - count))
    return replace(sheet, resisted={**sheet.resisted, source: spent})


def shift_train(sheet: Sheet, count: int) -> Sheet:
    return replace(sheet, train_dice=max(0, sheet.train_dice + count))


def recover(sheet: Sheet, drive: Drive, points: int, rules: HouseRules) -> Sheet:
    """The GM restores drive between scenes."""
    require(rules.scene_recovery, "Recovery between scenes is a house rule, and it is off.")
    require(points > 0, "Recovery restores at least one point.")
    return shift_drive(sheet, drive, points)


def _check_drive(sheet: Sheet, drive: Drive, points: int) -> None:
    available = sheet.drives[drive].available
    require(
        points <= available,
        f"Each added die costs a drive point, and {sheet.name} has {available} {drive.title()} left.",
    )
