"""Growing a pool as far as the sheets can pay for, or to the number of dice that landed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from rules.dice import MAX_POOL
from rules.errors import IllegalMove
from rules.house import HouseRules
from rules.pool import Adjustments, Assist, Pool
from rules.sheet import Sheet
from rules.spending import base_pool, check_pool


@dataclass(frozen=True)
class Extras:
    """What someone would like to add to a pool. Unlike a pool, it may be more than the rules allow."""

    risk: int = 0
    adjustments: Adjustments | None = None
    train: int = 0
    assists: tuple[Assist, ...] = ()
    drive: int = 0

    @classmethod
    def of(cls, pool: Pool) -> Self:
        return cls(pool.risk, pool.adjustments, pool.train, pool.assists, pool.drive)


@dataclass(frozen=True)
class Means:
    """What a roller can draw on."""

    roller: str
    sheets: Mapping[str, Sheet]
    rules: HouseRules

    def own_dice(self, like: Pool) -> Pool:
        return base_pool(self.sheets[self.roller], like.action)

    def check(self, pool: Pool) -> None:
        check_pool(pool, self.roller, self.sheets, self.rules)

    def grow(self, pool: Pool, extras: Extras, most: int = MAX_POOL) -> Pool:
        """The pool with each of the extras that is allowed, up to `most` dice."""

        def add(**more: Any) -> None:
            nonlocal pool
            try:
                larger = replace(pool, **more)
                self.check(larger)
            except IllegalMove:
                return
            if larger.size <= max(most, pool.size):
                pool = larger

        for _ in range(extras.risk):
            add(risk=pool.risk + 1)
        if extras.adjustments:
            add(adjustments=extras.adjustments)
        for _ in range(extras.train):
            add(train=pool.train + 1)
        for assist in extras.assists:
            if assist.helper in self.sheets:
                add(assists=(*pool.assists, assist))
        for _ in range(extras.drive):
            add(drive=pool.drive + 1)
        return pool

    def explain(self, count: int, pool: Pool, extras: Extras) -> Pool:
        """Grow the pool to so many dice. Those left over are drive, unless they are a no-dice roll's two."""
        pool = self.grow(pool, extras, count)
        return pool if pool.zero and count == 2 else self.grow(pool, Extras(drive=MAX_POOL), count)
