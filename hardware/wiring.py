"""The circuit and its current budget, from the pin table that the software uses."""

import schemdraw
from schemdraw import elements

from device import pins
from device.pins import Pin
from hardware.boards import Pi
from hardware.shopping import MOSFET, ohms

CAMERA_MILLIAMPS = 250
ROW = 1.7
GROUND_X = 9.0
INKS = {"red": "#d32f2f", "amber": "#f57c00", "green": "#2e9e4f", "gold": "#e6c229", "blue": "#2962d9"}


def gpio_milliamps() -> float:
    return sum(pin.milliamps for pin in pins.PINS)


def total_milliamps(pi: Pi) -> float:
    return pi.busy_ma + CAMERA_MILLIAMPS + pins.LAMP_MILLIAMPS + gpio_milliamps()


def diagram() -> str:
    """As SVG."""
    sheet = schemdraw.Drawing(canvas="svg", show=False)
    sheet.config(fontsize=12, font="sans-serif", bgcolor="white", lw=1.6, margin=0.6)
    gate_y = 0.0
    _lamp(sheet, gate_y)
    y = gate_y - 2.2
    for pin in pins.LEDS:
        y -= ROW
        _lead(sheet, pin, y)
        led = elements.LED().fill(INKS[pin.name]).label(f"{pin.name}, {pin.milliamps:.1f} mA", "bottom")
        sheet.add(led.right().tox(GROUND_X).dot())
    y -= ROW
    _lead(sheet, pins.BUTTON, y)
    sheet.add(elements.Button().right().tox(GROUND_X).label("button", "bottom").dot())
    y -= ROW
    _terminal(sheet, f"Ground, pin {pins.GROUND_HEADER_PINS[0]}", y)
    sheet.add(elements.Line().right().tox(GROUND_X))
    sheet.add(elements.Line().up().toy(gate_y - 2.6))
    return sheet.get_imagedata("svg").decode()


def _terminal(sheet: schemdraw.Drawing, name: str, y: float) -> None:
    sheet.add(elements.Dot(open=True).at((0, y)).label(name, "left", ofst=0.2))


def _lead(sheet: schemdraw.Drawing, pin: Pin, y: float) -> None:
    _terminal(sheet, f"GPIO {pin.gpio}, pin {pin.header}", y)
    sheet.add(elements.Resistor().right(4).label(ohms(pin.ohms)))


def _lamp(sheet: schemdraw.Drawing, y: float) -> None:
    fet = sheet.add(elements.NFet().right().reverse().at((GROUND_X, y + 0.75)).anchor("drain"))
    sheet.add(elements.Label().at((GROUND_X + 0.4, y)).label(MOSFET, halign="left"))
    for leg, (x, up) in {"G": (-1.6, 0.25), "D": (0.3, 0.7), "S": (0.3, -0.8)}.items():
        sheet.add(elements.Label().at((GROUND_X + x, y + up)).label(leg, fontsize=10))
    _lead(sheet, pins.LAMP, y)
    sheet.add(elements.Dot())
    sheet.add(elements.Line().right().to(fet.absanchors["gate"]))
    sheet.add(elements.Resistor().at((4, y)).down().length(2.6).label(ohms(pins.LAMP.load_ohms), "bottom"))
    sheet.add(elements.Line().right().tox(GROUND_X).dot())
    sheet.add(elements.Line().up().to(fet.absanchors["source"]))
    _terminal(sheet, f"5 V, pin {pins.FIVE_VOLT_HEADER_PINS[1]}", y + 2)
    strips = f"lamp: both strips, + to the left, {pins.LAMP_MILLIAMPS} mA"
    sheet.add(elements.Lamp2().right().tox(GROUND_X).label(strips))
    sheet.add(elements.Line().down().to(fet.absanchors["drain"]))
