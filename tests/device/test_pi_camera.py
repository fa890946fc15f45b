import sys
from collections import deque
from itertools import islice, pairwise
from unittest.mock import MagicMock, create_autospec

import numpy as np
import pytest

from device.cameras.camera import CameraError
from device.cameras.exposure import TRAY_METRES, flicker_free
from device.cameras.pi import PiCamera
from tests.device.pi_module import FPS, Module

MODULE_ID = "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a"
WEBCAM_ID = "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825"


@pytest.fixture(scope="module")
def package():
    """The real picamera2, over stand-ins for the compiled libraries that only a Pi has."""
    libcamera = MagicMock()
    for name in ("ColorSpace", "Transform"):
        kind = type(name, (), {})
        setattr(libcamera._libcamera, name, kind)
        getattr(libcamera, name).return_value = kind()
    libcamera.ColorSpace.Smpte170m.return_value = libcamera.ColorSpace()
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, "libcamera", libcamera)
        for name in ("kms", "prctl", "av"):
            patch.setitem(sys.modules, name, MagicMock())
        yield pytest.importorskip("picamera2", reason="picamera2 is not installed (Linux only)")
        for name in [name for name in sys.modules if name.startswith("picamera2")]:
            del sys.modules[name]


@pytest.fixture
def module(package, monkeypatch):
    module = Module(package)
    module.opener = create_autospec(package.Picamera2, side_effect=module.open)
    module.opener.global_camera_info.return_value = [{"Id": MODULE_ID, "Num": 0}]
    monkeypatch.setitem(sys.modules, "picamera2", MagicMock(Picamera2=module.opener))
    return module


def watch(frames, seconds):
    return deque(islice(frames, round(seconds * FPS)), maxlen=1).pop()


@pytest.mark.parametrize(
    ("model", "size", "small"),
    [
        ("imx219", (1640, 1232), (240, 320)),
        ("imx708", (2304, 1296), (180, 320)),
        ("imx708_wide", (2304, 1296), (180, 320)),
    ],
)
def test_each_module_shows_its_whole_view_in_true_colour_without_padding(module, model, size, small):
    module.model = model
    camera = PiCamera()
    with camera.open() as frames:
        frame = watch(frames, 0.2)
        assert frame.small.shape == small
        assert np.ptp(frame.small) == 0
        assert frame.full().shape == (size[1], size[0], 3)
        assert np.abs(frame.full()[::16] - np.int16(module.colour)).max() <= 3
    assert module.camera.camera_config["sensor"] == {"output_size": size, "bit_depth": 10}
    assert model in camera.name
    assert not module.is_open


def test_the_large_stream_is_copied_only_when_asked_for_and_only_once(module):
    with PiCamera().open() as frames:
        frame = watch(frames, 1)
        assert "main" not in module.arrays
        assert frame.full() is frame.full()
        assert module.arrays.count("main") == 1
        assert module.held == 1


def test_time_is_the_sensors(module):
    with PiCamera().open() as frames:
        assert next(frames).seconds == pytest.approx(1000 + module.frame / FPS)


def test_no_frame_is_given_until_everything_has_settled_and_is_locked(module):
    with PiCamera().open() as frames:
        next(frames)
    held = module.controls
    assert held["ExposureTime"] == 10_000
    assert held["AnalogueGain"] == pytest.approx(3.6, rel=0.02)
    assert (held["AwbEnable"], held["ColourGains"]) == (False, (2.1, 1.6))
    assert (held["AfMode"], held["LensPosition"]) == (0, 6.25)


def test_focus_falls_back_to_the_trays_distance_on_bare_felt(module):
    module.can_focus = False
    with PiCamera().open() as frames:
        next(frames)
    assert module.controls["LensPosition"] == pytest.approx(1 / TRAY_METRES)


def test_a_lock_that_did_not_take_is_sent_again(module):
    with PiCamera().open() as frames:
        module.deaf_to = 1
        next(frames)
        assert module.metadata()["ExposureTime"] != 10_000
        watch(frames, 1)
        assert module.metadata()["ExposureTime"] == 10_000


@pytest.mark.parametrize(("needs", "exposure"), [(100_000, 30_000), (12_000, 10_000)])
def test_the_lock_is_renewed_when_the_rooms_light_changes_and_no_frame_is_lost(module, needs, exposure):
    with PiCamera().open() as frames:
        before = watch(frames, 1).small.mean()
        module.needs = needs
        seen = [(frame.seconds, frame.small.mean()) for frame in islice(frames, 6 * FPS)]
    assert abs(seen[0][1] - before) > 30
    assert seen[-1][1] == pytest.approx(before, abs=3)
    assert module.controls["ExposureTime"] == exposure
    assert max(later[0] - earlier[0] for earlier, later in pairwise(seen)) < 1.1 / FPS


def test_the_lock_is_renewed_when_only_the_lights_colour_changes(module):
    with PiCamera().open() as frames:
        watch(frames, 1)
        module.camera.set_controls.reset_mock()
        module.colour = (150, 125, 130)
        watch(frames, 4)
    assert module.camera.set_controls.call_args_list[0].args[0]["AwbEnable"] is True


def test_hands_and_shadows_leave_the_lock_alone(module):
    with PiCamera().open() as frames:
        watch(frames, 1)
        module.camera.set_controls.reset_mock()
        for needs, seconds in [(100_000, 1.5), (36_000, 1), (90_000, 1), (150_000, 1), (80_000, 1)]:
            module.needs = needs
            watch(frames, seconds)
    module.camera.set_controls.assert_not_called()


def test_a_lost_cable_is_a_fault_and_the_camera_opens_again(module):
    camera = PiCamera()
    with pytest.raises(CameraError, match="ribbon cable"), camera.open() as frames:
        next(frames)
        module.cable_in = False
        next(frames)
    module.cable_in = True
    with camera.open() as frames:
        assert next(frames).small.any()


def test_a_covered_lens_is_a_fault(module):
    module.colour = (0, 0, 0)
    with pytest.raises(CameraError, match="only black"), PiCamera().open() as frames:
        next(frames)


def test_a_camera_in_use_says_so(module):
    module.is_open = True
    with pytest.raises(CameraError, match=r"Device busy.*another program"), PiCamera().open():
        pass


def test_a_webcam_is_not_taken_for_the_pi_camera(module):
    module.opener.global_camera_info.return_value = [{"Id": WEBCAM_ID, "Num": 0}]
    with pytest.raises(CameraError, match="No Pi camera"), PiCamera().open():
        pass
    module.opener.assert_not_called()


def test_without_picamera2_the_fault_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="Cannot load picamera2"), PiCamera().open():
        pass


@pytest.mark.parametrize("microseconds", [10_000, 14_321, 25_000, 33_000])
@pytest.mark.parametrize("gain", [1.0, 2.5, 8.0])
def test_a_locked_exposure_is_whole_flicker_periods_at_the_same_brightness(microseconds, gain):
    exposure, locked_gain = flicker_free(microseconds, gain)
    assert exposure in (10_000, 20_000, 30_000)
    assert locked_gain >= 1
    assert exposure * locked_gain == pytest.approx(microseconds * gain)


def test_light_too_bright_for_one_period_keeps_its_exposure():
    assert flicker_free(3000, 1.0) == (3000, 1.0)
