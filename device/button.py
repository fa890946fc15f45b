"""Short presses and holds, from samples of a switch that bounces."""

import logging
from collections.abc import Callable

DEBOUNCE_SECONDS = 0.015
HOLD_SECONDS = 1.5

log = logging.getLogger(__name__)


class Presses:
    """A short press counts at release. A hold counts while still held, and its release does nothing."""

    def __init__(self, on_press: Callable[[], object], on_hold: Callable[[], object]) -> None:
        self._on_press = on_press
        self._on_hold = on_hold
        # Starts as a spent hold, so a button that is stuck or miswired lets nobody in.
        self._down = True
        self._spent = True
        self._level = True
        self._level_since = 0.0
        self._down_since = 0.0

    def sample(self, down: bool, now: float) -> None:
        if down != self._level:
            self._level, self._level_since = down, now
        if now - self._level_since < DEBOUNCE_SECONDS:
            return
        if down and not self._down:
            self._down_since, self._spent = self._level_since, False
        self._down = down
        if not self._spent and (not down or now - self._down_since >= HOLD_SECONDS):
            self._spent = True
            try:
                (self._on_hold if down else self._on_press)()
            except Exception:
                log.exception("The button's action failed")
