"""How the `doctor` command comes by its findings: from the running tower, or from the hardware itself."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

import httpx

from device.board import on_pi
from device.cameras.camera import CameraError
from device.cameras.choose import choose
from device.leds import Pattern
from device.panel import Panel, PinError
from device.pins import LEDS
from gilded_tower.address import announced_address
from gilded_tower.doctor import Finding, examine
from vision.frame import Pixels
from vision.reader import Reader
from web.keys import Role, Secrets

WARM_UP_SECONDS = 1.0
PRESS_SECONDS = 10


def ask_running_tower(folder: Path) -> list[Finding] | None:
    """None if no tower is running on this data folder."""
    address = announced_address(folder)
    if not address:
        return None
    headers = {"Authorization": f"Bearer {Secrets(folder).key(Role.GM)}"}
    try:
        answer = httpx.get(f"{address}/api/doctor", headers=headers, timeout=30, trust_env=False)
        found = answer.raise_for_status().json()["findings"]
    except httpx.ConnectError:  # announced by a tower whose plug was pulled
        return None
    except (httpx.HTTPError, ValueError, KeyError):
        remedy = "Restart it; on a Pi, with: sudo systemctl restart gilded-tower"
        return [Finding("Tower", False, f"It gives no proper answer at {address}.", remedy)]
    running = Finding("Tower", True, f"Running at {address}.")
    return [running, *(Finding(each["name"], each["ok"], each["detail"], each["remedy"]) for each in found)]


def try_everything(
    folder: Path, camera: str, gpio: Mapping[str, int], prompt: Callable[[str], None] | None
) -> list[Finding]:
    """With a `prompt`, somebody is there to watch the LEDs and press the button."""
    pressed = threading.Event()
    try:
        panel = Panel(gpio, on_press=pressed.set, on_hold=pressed.set)
    except PinError as fault:
        return _examine(folder, camera, pin_fault=str(fault))
    with panel:  # the lamp is on, so the light is judged as it will be in play
        findings = _examine(folder, camera, button_down=panel.button_down)
        if not (prompt and on_pi()) or panel.button_down:
            return findings
        panel.show({led.name: Pattern.STEADY for led in LEDS})
        prompt(
            f"All five LEDs and the lamp should now be lit. Press the button within {PRESS_SECONDS} seconds."
        )
        if pressed.wait(PRESS_SECONDS):
            button = Finding("Button", True, "The press arrived.")
        else:
            remedy = f"It belongs between GPIO {gpio['button']} and ground."
            button = Finding("Button", False, "No press arrived.", remedy)
    return [button if finding.subject == button.subject else finding for finding in findings]


def _examine(
    folder: Path, choice: str, pin_fault: str | None = None, button_down: bool = False
) -> list[Finding]:
    name, picture, fault = None if choice == "none" else choice, None, None
    try:
        if name:
            name, picture = _take_picture(choice)
    except CameraError as error:
        fault = str(error)
    return examine(
        folder,
        Reader().read,
        camera_name=name,
        camera_fault=fault,
        picture=picture,
        pin_fault=pin_fault,
        button_down=button_down,
    )


def _take_picture(choice: str) -> tuple[str, Pixels]:
    """A webcam's first pictures are too dark to judge the light by."""
    camera = choose(choice)
    with camera.open() as frames:
        first = frame = next(frames)
        for frame in frames:
            if frame.seconds - first.seconds >= WARM_UP_SECONDS:
                break
        return camera.name, frame.full()
