"""What to buy, at estimated US prices before tax and postage."""

from collections import Counter
from dataclasses import dataclass

from device import pins
from hardware.assembly import Part, parts
from hardware.boards import RIBBON_LENGTH, WIRE_LENGTH
from hardware.screws import screws
from hardware.tower import Tower

PLA_GRAMS_PER_MM3 = 0.00124
PLA_DOLLARS_PER_GRAM = 0.02
SKIN = 0.9  # two perimeters
INFILL = 0.15
MOSFET = "IRLB8721"


@dataclass(frozen=True)
class Item:
    what: str
    dollars: float


def grams(part: Part) -> float:
    volume = part.solid.volume()
    skin = min(volume, part.solid.surface_area() * SKIN)
    return float(skin + (volume - skin) * INFILL) * PLA_GRAMS_PER_MM3 * part.copies


def ohms(value: int) -> str:
    return f"{value / 1000:g} kΩ" if value >= 1000 else f"{value} Ω"


def items(t: Tower) -> list[Item]:
    resistors = Counter(
        ohms(value) for value in sorted([*(pin.ohms for pin in pins.PINS), pins.LAMP.load_ohms])
    )
    fasteners = Counter(screw.name for screw in screws(t))
    filament = sum(grams(part) for part in parts(t))
    return [
        Item("Raspberry Pi 4, 1 GB", 35),
        Item("Its 5.1 V, 3 A power supply", 8),
        Item("microSD card, 32 GB", 8),
        Item("Camera Module 3", 25),
        Item(f"Camera ribbon, {RIBBON_LENGTH:g} mm (the 22-pin kind for a Pi 5 or Zero)", 3),
        Item(f"PLA, about {round(filament, -1):g} g", round(filament * PLA_DOLLARS_PER_GRAM)),
        Item("Self-adhesive felt, 1 mm thick, dark and plain", 2),
        Item(
            f"White 5 V COB strip, 8 mm wide: two 50 mm lengths, {pins.LAMP_MILLIAMPS} mA together at most",
            6,
        ),
        Item(
            f"Diffused 5 mm LEDs: {', '.join(pin.name for pin in pins.LEDS)} (a yellow one serves as gold)", 2
        ),
        Item(f"Resistors, ¼ W: {_counted(resistors)}", 1),
        Item(f"{MOSFET}, or another N-channel MOSFET that switches at 3.3 V", 2),
        Item("Momentary panel button, 12 mm, at most 20 mm deep", 2),
        Item("170-point breadboard, self-adhesive", 2),
        Item(f"Jumper wires: 10 male-ended of {WIRE_LENGTH:g} mm, 9 short male-to-female; heat-shrink", 5),
        Item(f"Pan-head screws: {_counted(fasteners)}", 6),
        Item("4 rubber feet", 1),
    ]


def _counted(things: Counter[str]) -> str:
    return ", ".join(f"{count} of {name}" for name, count in things.items())
