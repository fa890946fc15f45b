"""What is wired to which pin. The settings' defaults and the wiring diagram both come from here."""

from collections.abc import Mapping
from dataclasses import dataclass

LOGIC_VOLTS = 3.3
PIN_LIMIT_MILLIAMPS = 16
TOTAL_LIMIT_MILLIAMPS = 50
INTERNAL_PULL_UP_OHMS = 50_000

# Position on the 40-pin header, by GPIO number. GPIO 0 and 1 are reserved for add-on boards.
HEADER = {
    2: 3, 3: 5, 4: 7, 5: 29, 6: 31, 7: 26, 8: 24, 9: 21, 10: 19, 11: 23, 12: 32, 13: 33, 14: 8,
    15: 10, 16: 36, 17: 11, 18: 12, 19: 35, 20: 38, 21: 40, 22: 15, 23: 16, 24: 18, 25: 22, 26: 37, 27: 13,
}  # fmt: skip
GROUND_HEADER_PINS = (6, 9, 14, 20, 25, 30, 34, 39)
FIVE_VOLT_HEADER_PINS = (2, 4)


@dataclass(frozen=True)
class Pin:
    name: str
    gpio: int
    ohms: int  # the resistor in series with the pin
    load_volts: float = 0.0  # an LED's forward voltage
    load_ohms: int = 0  # a pull-up or pull-down that the current also passes

    @property
    def header(self) -> int:
        return HEADER[self.gpio]

    @property
    def milliamps(self) -> float:
        """What flows through the pin while it is lit, on or pressed."""
        return (LOGIC_VOLTS - self.load_volts) / (self.ohms + self.load_ohms) * 1000


# Left to right as the players see them: pin, resistor, LED, ground. The Pi holds GPIO 9 to 27 low while
# it boots, so nothing lights until the tower runs.
LEDS = (
    Pin("red", 17, ohms=330, load_volts=2.0),
    Pin("amber", 27, ohms=330, load_volts=2.0),
    Pin("green", 22, ohms=220, load_volts=2.2),
    Pin("gold", 23, ohms=330, load_volts=2.1),
    Pin("blue", 24, ohms=100, load_volts=2.9),
)
# Pin, resistor, switch, ground. The resistor saves the pin if it is ever set up as an output.
BUTTON = Pin("button", 25, ohms=1000, load_ohms=INTERNAL_PULL_UP_OHMS)
# Pin, resistor, then the gate of a logic-level N-channel MOSFET, which `load_ohms` pulls down. The MOSFET
# switches the 5 V lamp's ground side.
LAMP = Pin("lamp", 18, ohms=330, load_ohms=100_000)
LAMP_MILLIAMPS = 250  # from the 5 V rail, at most

PINS = (*LEDS, BUTTON, LAMP)
DEFAULT_GPIO: Mapping[str, int] = {pin.name: pin.gpio for pin in PINS}
