"""Cutting a pool to what the sheets can pay for, or to the dice that landed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rules.dice import MAX_POOL
from rules.errors import IllegalMove
from rules.house import HouseRules
from rules.pool import Pool
from rules.sheet import Sheet
from rules.spending import base_pool, check_pool


def affordable(
    wish: Pool,
    roller: str,
    sheets: Mapping[str, Sheet],
    rules: HouseRules,
    *,
    drive: int,
    most: int = MAX_POOL,
) -> Pool:
    """The action's own dice, with as much of `wish` and `drive` as is allowed, up to `most` dice."""
    pool = base_pool(sheets[roller], wish.action)

    def add(**more: Any) -> None:
        nonlocal pool
        try:
            larger = replace(pool, **more)
            check_pool(larger, roller, sheets, rules)
        except IllegalMove:
            return
        if larger.size <= max(most, pool.size):
            pool = larger

    for _ in range(wish.risk):
        add(risk=pool.risk + 1)
    add(adjustments=wish.adjustments)
    for _ in range(wish.train):
        add(train=pool.train + 1)
    for assist in wish.assists:
        if assist.helper in sheets:
            add(assists=(*pool.assists, assist))
    for _ in range(drive):
        add(drive=pool.drive + 1)
    return pool


def explaining(count: int, wish: Pool, roller: str, sheets: Mapping[str, Sheet], rules: HouseRules) -> Pool:
    """The pool that best explains so many dice: the extra ones are drive, as far as it goes."""
    drive = 0 if wish.zero and count == 2 else MAX_POOL
    return affordable(wish, roller, sheets, rules, drive=drive, most=count)
