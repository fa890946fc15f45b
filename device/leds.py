"""Steady and blinking LEDs."""

import threading
from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Protocol


class Pattern(StrEnum):
    OFF = "off"
    STEADY = "steady"
    SLOW = "slow"
    FAST = "fast"


# Fast stays at three flashes a second, the usual limit for photosensitive viewers.
PERIOD_SECONDS = {Pattern.SLOW: 1.2, Pattern.FAST: 1 / 3}
SWEEP_STEP_SECONDS = 0.15


class Output(Protocol):
    value: bool


class Leds:
    """What is lit follows from the clock alone; `refresh` brings the pins up to date."""

    def __init__(self, outputs: Mapping[str, Output], clock: Callable[[], float]) -> None:
        self._outputs = outputs
        self._clock = clock
        self._lock = threading.Lock()
        self._shown = dict.fromkeys(outputs, (Pattern.OFF, 0.0))
        self._lit = dict.fromkeys(outputs, False)
        self._sweep_start: float | None = None
        self._is_out = False

    def sweep(self) -> None:
        """Light each LED in turn, once; whatever is shown meanwhile appears afterwards."""
        self._sweep_start = self._clock()
        self.refresh()

    def show(self, patterns: Mapping[str, Pattern]) -> None:
        if unknown := patterns.keys() - self._outputs.keys():
            raise ValueError(f"No such LED: {', '.join(sorted(unknown))}")
        with self._lock:
            for name, (before, _) in self._shown.items():
                pattern = Pattern(patterns.get(name, Pattern.OFF))
                # A new blink starts lit; one that goes on keeps its rhythm.
                if pattern != before:
                    self._shown[name] = pattern, self._clock()
        self.refresh()

    def put_out(self) -> None:
        """For good: the pins are about to be released, and a late `show` must not touch them."""
        with self._lock:
            self._is_out = True
            for output in self._outputs.values():
                output.value = False

    def refresh(self) -> None:
        with self._lock:
            if self._is_out:
                return
            now = self._clock()
            swept = self._swept(now)
            for name, (pattern, since) in self._shown.items():
                lit = name == swept if swept else _is_lit(pattern, now - since)
                if lit != self._lit[name]:
                    self._outputs[name].value = self._lit[name] = lit

    def _swept(self, now: float) -> str | None:
        if self._sweep_start is None:
            return None
        step = int((now - self._sweep_start) / SWEEP_STEP_SECONDS)
        return list(self._outputs)[step] if step < len(self._outputs) else None


def _is_lit(pattern: Pattern, elapsed: float) -> bool:
    if period := PERIOD_SECONDS.get(pattern):
        return elapsed % period < period / 2
    return pattern == Pattern.STEADY
