"""The LEDs, the button and the lamp, claimed and released together."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from types import TracebackType
from typing import Self

from gpiozero import DigitalInputDevice, DigitalOutputDevice, Factory
from gpiozero.pins.mock import MockFactory

from device.board import on_pi
from device.button import Presses
from device.leds import Leds, Pattern
from device.pins import BUTTON, DEFAULT_GPIO, LAMP, LEDS

TICK_SECONDS = 0.02


class PinError(Exception):
    """The pins cannot be used. The message is one line."""


def pin_factory() -> Factory:
    if not on_pi():
        return MockFactory()
    # Named outright: gpiozero would otherwise fall back to drivers that do not work on a Pi 5.
    from gpiozero.pins.lgpio import LGPIOFactory

    return LGPIOFactory()


class Panel:
    """Entering it sweeps the LEDs and lights the lamp; leaving it puts everything out."""

    def __init__(
        self,
        gpio: Mapping[str, int] = DEFAULT_GPIO,
        *,
        on_press: Callable[[], object] = lambda: None,
        on_hold: Callable[[], object] = lambda: None,
        factory: Factory | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        self._closing = threading.Event()
        self._claimed = ExitStack()
        self._presses = Presses(on_press, on_hold)
        try:
            pins = factory or self._claimed.enter_context(pin_factory())
            claim = self._claimed.enter_context
            outputs = {
                pin.name: claim(DigitalOutputDevice(gpio[pin.name], pin_factory=pins))
                for pin in (*LEDS, LAMP)
            }
            self._button = claim(DigitalInputDevice(gpio[BUTTON.name], pull_up=True, pin_factory=pins))
        except Exception as error:  # lgpio's own error derives from nothing narrower
            self._claimed.close()
            raise PinError(f"Cannot use the pins: {error}") from error
        self._lamp = outputs.pop(LAMP.name)
        self._leds = Leds(outputs, clock)

    def show(self, patterns: Mapping[str, Pattern]) -> None:
        """LEDs that are not named go dark. Returns at once, from any thread."""
        self._leds.show(patterns)

    def lamp(self, on: bool) -> None:
        self._lamp.value = on

    @property
    def button_down(self) -> bool:
        return bool(self._button.is_active)

    def __enter__(self) -> Self:
        self.lamp(True)
        self._leds.sweep()
        self._every_tick("leds", self._leds.refresh)
        # A thread of its own, so that whatever a press sets off cannot stall a blink.
        self._every_tick("button", lambda: self._presses.sample(self.button_down, self._clock()))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        if not self._closing.is_set():
            self._closing.set()
            self._leds.put_out()
            self.lamp(False)
            self._claimed.close()

    def _every_tick(self, name: str, work: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._closing.wait(TICK_SECONDS):
                work()

        thread = threading.Thread(target=repeat, name=name, daemon=True)
        thread.start()
        self._claimed.callback(thread.join)
