"""What is wrong with this tower, and how to mend it. It opens no hardware, so a running tower can ask."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from device import power
from device.board import pi_model
from device.programs import MachineError
from vision.advice import advise
from vision.frame import Outline, Pixels
from vision.tracker import Read

ENOUGH_BYTES = 200_000_000


@dataclass(frozen=True)
class Finding:
    subject: str
    ok: bool
    text: str
    remedy: str = ""


def examine(
    home: Path,
    read: Read,
    *,
    camera_name: str | None,
    camera_fault: str | None = None,
    picture: Pixels | None = None,
    outline: Outline | None = None,
    pin_fault: str | None = None,
    button_down: bool = False,
) -> list[Finding]:
    """Whatever cannot be checked, such as the light without a picture, has no finding.

    `camera_name` is None for a tower that is meant to have no camera.
    """
    return [
        _camera(camera_name, camera_fault, picture),
        *(_light(picture, outline, read) if picture is not None and not camera_fault else ()),
        *_pins(pin_fault, button_down),
        _disk(home),
        *_power(),
    ]


def _camera(name: str | None, fault: str | None, picture: Pixels | None) -> Finding:
    if name is None:
        return Finding("Camera", True, "None is chosen, so rolls are typed in or read from a phone’s photo.")
    if fault:
        return Finding("Camera", False, fault, "Until it is back, rolls can be typed in on a phone.")
    if picture is None:
        return Finding("Camera", False, "There is no picture.", "Check the camera that settings.toml names.")
    height, width = picture.shape[:2]
    return Finding("Camera", True, f"{name}, {width}×{height}.")


def _light(picture: Pixels, outline: Outline | None, read: Read) -> list[Finding]:
    # Known dice are not taken for glare, and are the best place to judge the focus.
    advice = advise(picture, outline, read(picture))
    if not advice:
        return [Finding("Light", True, "Nothing is amiss with the light, glare or focus.")]
    return [Finding(each.subject.capitalize(), False, each.text) for each in advice]


def _pins(fault: str | None, button_down: bool) -> Iterator[Finding]:
    if fault:
        remedy = "Stop any other program that uses them, and check [pins] in settings.toml."
        yield Finding("LEDs and button", False, fault, remedy)
    elif not pi_model():
        yield Finding("LEDs and button", True, "This is no Raspberry Pi, so the page stands in for them.")
    else:
        watch = (
            "All five light in turn at the start; turn round any that stays dark, long leg to its resistor."
        )
        yield Finding("LEDs", True, f"Their pins answer. {watch}")
        if button_down:
            remedy = "If nobody is pressing it, wire two diagonally opposite legs of the switch."
            yield Finding("Button", False, "It reads as pressed.", remedy)
        else:
            yield Finding("Button", True, "It reads as released.")


def _disk(home: Path) -> Finding:
    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as probe:
            probe.write(b"probe")
        free = shutil.disk_usage(home).free
    except OSError as error:
        remedy = "Free some space and check the folder's owner. Replace an SD card that has turned read-only."
        return Finding("Disk", False, f"Cannot write to {home}: {error.strerror}.", remedy)
    if free < ENOUGH_BYTES:
        remedy = "Download a backup, then delete old photos or other files."
        return Finding("Disk", False, f"Only {free / 1e6:.0f} MB is free in {home}.", remedy)
    return Finding("Disk", True, f"{free / 1e9:.1f} GB is free in {home}.")


def _power() -> Iterator[Finding]:
    model = pi_model()
    if not model:
        return
    if "Zero" in model:
        yield Finding("Power", True, "A Pi Zero cannot measure its supply. Give it 5.1 V at 2.5 A.")
        return
    try:
        supply = power.supply()
    except MachineError as error:
        yield Finding(
            "Power",
            False,
            f"{error}.",
            "Check that vcgencmd is installed and this user is in the video group.",
        )
        return
    if supply is power.Supply.GOOD:
        yield Finding("Power", True, "The voltage has held since the Pi started.")
    else:
        text = "The voltage is too low." if supply is power.Supply.LOW else "The voltage has dipped too low."
        yield Finding(
            "Power", False, text, "Use the official supply or a shorter cable, before the card suffers."
        )
