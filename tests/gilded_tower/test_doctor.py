import json
import shutil
import socket
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from gpiozero.pins.mock import MockFactory

from device import panel, pins
from gilded_tower import checkup
from gilded_tower.address import announced
from gilded_tower.cli import cli
from gilded_tower.doctor import examine
from gilded_tower.settings import Settings
from gilded_tower.tower import Tower
from tests.device.conftest import off_a_pi, on_a_pi, programs  # noqa: F401
from vision.faces import FaceReader

DARK = np.full((480, 640, 3), 8, np.uint8)


def failures(home, **held):
    return {
        each.subject: each for each in examine(home, lambda _: [], camera_name="test", **held) if not each.ok
    }


def doctor(*options):
    result = CliRunner().invoke(cli, ["doctor", "--json", *options], catch_exceptions=False)
    return result.exit_code, {each["subject"]: each for each in map(json.loads, result.stdout.splitlines())}


@pytest.mark.usefixtures("off_a_pi")
def test_the_demo_is_in_good_health():
    status, findings = doctor()
    assert list(findings) == ["Camera", "Light", "LEDs and button", "Disk"]
    assert status == 0


def test_a_camera_that_will_not_open_fails_with_its_cause(tmp_path):
    status, findings = doctor("--camera", str(tmp_path / "gone.mp4"))
    assert (status, findings["Camera"]["ok"]) == (1, False)
    assert "gone.mp4" in findings["Camera"]["text"]
    assert "Light" not in findings


@pytest.mark.usefixtures("off_a_pi")
def test_a_tower_that_is_meant_to_have_no_camera_is_in_good_health(home):
    status, findings = doctor("--camera", "none")
    assert (status, "typed" in findings["Camera"]["text"]) == (0, True)
    with Tower(home, Settings(camera="none", host="127.0.0.1", port=0), pins=MockFactory()):
        status, running = doctor()
    assert (status, "Tower" in running, running["Camera"]) == (0, True, findings["Camera"])


def test_a_running_tower_lends_the_doctor_its_reader(home, monkeypatch):
    home.mkdir()
    with Tower(home, Settings(camera="demo", host="127.0.0.1", port=0), pins=MockFactory()):
        monkeypatch.setattr(FaceReader, "__init__", None)
        _, findings = doctor()
    assert findings["Light"]["ok"]


def test_a_dark_tray_fails_on_light(tmp_path):
    assert "Light" in failures(tmp_path, picture=DARK)


def test_a_folder_that_cannot_be_written_fails(tmp_path):
    assert "Cannot write" in failures(tmp_path / "gone")["Disk"].text


def test_a_nearly_full_disk_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=30_000_000))
    assert "Only 30 MB" in failures(tmp_path)["Disk"].text


@pytest.mark.usefixtures("on_a_pi")
@pytest.mark.parametrize(
    ("answer", "cause"),
    [("throttled=0x50005", "is too low"), ("throttled=0x50000", "dipped"), ("huh", "huh")],
)
def test_a_weak_supply_fails(tmp_path, programs, answer, cause):  # noqa: F811
    programs("vcgencmd", f"echo {answer}")
    assert cause in failures(tmp_path)["Power"].text


@pytest.mark.usefixtures("on_a_pi")
def test_a_stuck_button_and_unusable_pins_fail_with_a_remedy(tmp_path):
    assert "Button" not in failures(tmp_path)
    assert failures(tmp_path, button_down=True)["Button"].remedy
    assert failures(tmp_path, pin_fault="GPIO busy")["LEDs and button"].text == "GPIO busy"


@pytest.mark.usefixtures("on_a_pi")
def test_the_wiring_test_lights_everything_and_misses_a_dead_button(tmp_path, monkeypatch):
    factory, lit = MockFactory(), []
    monkeypatch.setattr(panel, "pin_factory", lambda: factory)
    monkeypatch.setattr(checkup, "PRESS_SECONDS", 0)
    monkeypatch.setattr("device.leds.SWEEP_STEP_SECONDS", 1e-12)

    def look(_):
        lit.extend(factory.pin(pin.gpio).state for pin in (*pins.LEDS, pins.LAMP))

    findings = checkup.try_everything(tmp_path, "none", pins.DEFAULT_GPIO, look)
    assert lit == [True] * 6
    assert [each.text for each in findings if each.subject == "Button"] == ["No press arrived."]


def test_a_tower_that_lost_its_power_is_not_taken_for_running(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with announced(tmp_path, *unanswered.getsockname()):
            assert checkup.ask_running_tower(tmp_path) is None


def test_a_running_tower_is_asked_and_its_camera_left_alone(home, monkeypatch):
    monkeypatch.setattr(checkup, "choose", None)
    home.mkdir()
    with Tower(home, Settings(camera="demo", host="127.0.0.1", port=0), pins=MockFactory()) as tower:
        _, findings = doctor()
        assert tower.url in findings["Tower"]["text"]
    assert findings.keys() >= {"Camera", "Disk"}
