import threading
from itertools import groupby
from types import SimpleNamespace

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory

from device import pins
from device.button import Presses
from device.leds import Leds, Pattern
from device.panel import Panel, PinError

NAMES = [pin.name for pin in pins.LEDS]


class Bench:
    def __init__(self):
        self.now = 50.0
        self.outputs = {name: SimpleNamespace(value=False) for name in NAMES}
        self.leds = Leds(self.outputs, lambda: self.now)

    def history(self, seconds):
        """Each set of lit LEDs in turn, with how long it lasted."""
        seen = []
        for _ in range(round(seconds * 1000)):
            seen.append([name for name, output in self.outputs.items() if output.value])
            self.now += 0.001
            self.leds.refresh()
        return [(lit, pytest.approx(len(list(run)) / 1000, abs=0.005)) for lit, run in groupby(seen)]


def test_all_five_light_in_turn_and_then_what_was_shown_meanwhile():
    bench = Bench()
    bench.leds.sweep()
    bench.leds.show({"amber": Pattern.STEADY})
    assert bench.history(1) == [*(([name], 0.15) for name in NAMES), (["amber"], 0.25)]


@pytest.mark.parametrize(("pattern", "half"), [(Pattern.SLOW, 0.6), (Pattern.FAST, 1 / 6)])
def test_a_blink_starts_lit_and_leaves_a_steady_led_alone(pattern, half):
    bench = Bench()
    bench.leds.show({"green": Pattern.STEADY, "blue": pattern})
    assert bench.history(4 * half - 0.002) == [(["green", "blue"], half), (["green"], half)] * 2


def test_showing_the_same_blink_again_keeps_its_rhythm_and_unnamed_leds_go_dark():
    bench = Bench()
    bench.leds.show({"red": Pattern.STEADY, "blue": Pattern.SLOW})
    bench.history(0.4)
    bench.leds.show({"blue": Pattern.SLOW})
    assert bench.history(0.5) == [(["blue"], 0.2), ([], 0.3)]


def test_an_unknown_led_is_refused():
    with pytest.raises(ValueError, match="purple"):
        Bench().leds.show({"purple": Pattern.STEADY})


def sampled(levels, on_press=None):
    """What a switch does, given a character for each 20 ms: _ is down."""
    acts = []
    presses = Presses(on_press or (lambda: acts.append(("press", n))), lambda: acts.append(("hold", n)))
    for n, level in enumerate(levels):
        presses.sample(level == "_", n * 0.02)
    return acts


def test_a_short_press_counts_once_at_release_however_it_bounces():
    assert sampled("---_-______-_----") == [("press", 14)]


def test_a_hold_acts_while_held_and_its_release_does_nothing():
    [(act, when)] = sampled("---" + "_" * 40 + "-" + "_" * 200 + "----")
    assert (act, when * 0.02) == ("hold", pytest.approx(1.56, abs=0.03))


def test_a_spike_is_no_press():
    assert sampled("----_----") == []


def test_a_button_that_is_down_from_the_start_lets_nobody_in():
    assert sampled("_" * 200 + "---") == []


def test_the_button_outlives_an_action_that_fails(caplog):
    sampled("---___---___---", on_press=lambda: 1 / 0)
    assert caplog.text.count("action failed") == 2


def test_the_panel_drives_the_chosen_pins_and_lets_go_of_them():
    factory = MockFactory()
    panel = Panel(pins.DEFAULT_GPIO | {"amber": 5}, factory=factory)
    panel.show({"amber": Pattern.STEADY})
    assert [gpio for gpio in pins.HEADER if gpio > 3 and factory.pin(gpio).state] == [5, pins.BUTTON.gpio]
    with panel:
        assert factory.pin(pins.LAMP.gpio).state
    assert not factory.pin(pins.LAMP.gpio).state
    assert not factory.pin(5).state
    panel.close()
    panel.show({"red": Pattern.STEADY})
    Panel(factory=factory).close()


def test_a_press_on_the_pin_reaches_the_program():
    factory, pressed = MockFactory(), threading.Event()
    button = factory.pin(pins.BUTTON.gpio)
    levels = iter("---____")

    def clock():
        if threading.current_thread().name != "button":
            return 0.0
        clock.now += 0.02
        button.drive_low() if next(levels, "-") == "_" else button.drive_high()
        return clock.now

    clock.now = 0.0
    with Panel(on_press=pressed.set, factory=factory, clock=clock):
        assert pressed.wait(60)


def test_a_pin_in_use_is_named_and_the_others_are_given_back():
    factory = MockFactory()
    with LED(pins.LAMP.gpio, pin_factory=factory), pytest.raises(PinError, match="GPIO18"):
        Panel(factory=factory)
    Panel(factory=factory).close()


def test_off_a_pi_the_pins_are_mock_ones(off_a_pi):
    with Panel() as panel:
        assert not panel.button_down


def test_the_header_table_agrees_with_gpiozeros():
    header = MockFactory().board_info.headers["J8"].pins
    assert all(header[position].name == f"GPIO{gpio}" for gpio, position in pins.HEADER.items())
    assert tuple(n for n, pin in header.items() if pin.name == "GND") == pins.GROUND_HEADER_PINS
    assert tuple(n for n, pin in header.items() if pin.name == "5V") == pins.FIVE_VOLT_HEADER_PINS


def test_the_wiring_keeps_within_the_pis_current_limits():
    assert len({pin.gpio for pin in pins.PINS}) == len(pins.PINS)
    assert max(pin.milliamps for pin in pins.PINS) < pins.PIN_LIMIT_MILLIAMPS
    assert sum(pin.milliamps for pin in pins.PINS) < pins.TOTAL_LIMIT_MILLIAMPS
