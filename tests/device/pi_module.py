"""A camera module that exists only as far as picamera2 shows it.

Calls go through the real package's signatures, configuration checks, list of controls and array layout.
"""

from contextlib import contextmanager
from dataclasses import dataclass, field
from inspect import signature
from unittest.mock import create_autospec

import cv2
import numpy as np

V2 = (0, 0, 3280, 2464)
V3 = (0, 0, 4608, 2592)
V3_MODES = [((1536, 864), 10, (768, 432, 3072, 1728)), ((2304, 1296), 10, V3), ((4608, 2592), 10, V3)]
V2_MODES = [
    (size, bits, crop)
    for bits in (8, 10)
    for size, crop in [
        ((640, 480), (1000, 752, 1280, 960)),
        ((1640, 1232), V2),
        ((1920, 1080), (680, 692, 1920, 1080)),
        ((3280, 2464), V2),
    ]
]
MODES = {"imx219": V2_MODES, "imx708": V3_MODES, "imx708_wide": V3_MODES}
CONTROLS = ["FrameDurationLimits", "ExposureTime", "ExposureValue", "AeFlickerMode", "AeFlickerPeriod"]
CONTROLS += ["AnalogueGain", "AwbEnable", "ColourGains"]
FOCUS_CONTROLS = ["AfMode", "AfRange", "AfTrigger", "LensPosition"]
FPS = 30


@dataclass
class Module:
    package: object
    model: str = "imx708"
    needs: float = 36_000  # exposure times gain, at which the room's light shows `colour`
    colour: tuple = (40, 120, 180)
    can_focus: bool = True
    cable_in: bool = True
    deaf_to: int = 0  # how many more sets of controls get lost
    is_open: bool = False
    frame: int = 0
    held: int = 0
    controls: dict = field(default_factory=dict)
    arrays: list = field(default_factory=list)
    _automatic: float = 1000
    _scan_ends: int = 0
    _waiting: bool = False

    def open(self, number):
        if self.is_open:
            raise RuntimeError("Camera __init__ sequence did not complete.") from RuntimeError("Device busy")
        self.is_open, self.controls = True, {}
        self.camera = camera = create_autospec(self.package.Picamera2, instance=True)
        names = CONTROLS + (FOCUS_CONTROLS if "imx708" in self.model else [])
        camera.camera_ctrl_info = camera.camera_controls = dict.fromkeys(names, (1.0, 16.0, None))
        camera.camera_properties = {"Model": self.model}
        camera.sensor_modes = [
            {"size": size, "bit_depth": bits, "crop_limits": crop} for size, bits, crop in MODES[self.model]
        ]
        camera.create_video_configuration.side_effect = self._bare().create_video_configuration
        camera.configure.side_effect = self._configure
        camera.set_controls.side_effect = self._set_controls
        camera.captured_request.side_effect = self._captured_request
        camera.cancel_all_and_flush.side_effect = lambda: setattr(self, "_waiting", False)
        camera.close.side_effect = self._close
        return camera

    def _bare(self):
        bare = object.__new__(self.package.Picamera2)
        bare.camera, bare.sensor_format, bare.camera_ctrl_info = object(), "SRGGB10", {}
        bare._is_rpi_camera, bare.close = (lambda: True), (lambda: None)
        return bare

    def _configure(self, config):
        self._bare().check_camera_config(config)
        for stream in ("main", "lores"):
            config[stream]["stride"] = config[stream]["size"][0] // 128 * 128 + 128
        self.camera.camera_config = config

    def _set_controls(self, controls):
        self.package.Controls(self.camera, controls)
        if self.deaf_to:
            self.deaf_to -= 1
            return
        self.controls |= controls
        if "AfTrigger" in controls:
            self._scan_ends = self.frame + 30

    def _close(self):
        assert not self._waiting, "this would hang behind the capture that timed out"
        assert not self.held
        self.is_open = False

    @contextmanager
    def _captured_request(self, wait=None, flush=None):
        assert isinstance(wait, float), "an untimed capture blocks for ever once the cable is lost"
        self.camera.start.assert_called_once()
        if not self.cable_in:
            self._waiting = True
            raise TimeoutError
        self.frame += 1
        self._automatic += (self.needs - self._automatic) / 3
        self.held += 1
        try:
            yield Request(self)
        finally:
            self.held -= 1

    def metadata(self):
        exposure = self.controls.get("ExposureTime") or min(self._automatic, 33_000)
        gain = self.controls.get("AnalogueGain") or self._automatic / exposure
        metadata = {"ExposureTime": exposure, "AnalogueGain": gain, "ColourGains": (2.1, 1.6)}
        if self.controls.get("AfMode") == 1:
            state = 1 if self.frame < self._scan_ends else 2 if self.can_focus else 3
            metadata |= {"AfState": state, "LensPosition": 6.25 if state == 2 else 1.0}
        return metadata | {"SensorTimestamp": 10**12 + self.frame * 10**9 // FPS}

    def array(self, name):
        self.arrays.append(name)
        config = self.camera.camera_config[name]
        assert config["format"] == "YUV420"
        (width, height), stride = config["size"], config["stride"]
        metadata = self.metadata()
        scale = (metadata["ExposureTime"] * metadata["AnalogueGain"] / self.needs) ** 0.5
        padded = np.full((height, stride, 3), 255, np.uint8)
        cv2.rectangle(padded, (0, 0), (width - 1, height), [value * scale for value in self.colour], -1)
        planes = cv2.cvtColor(padded, cv2.COLOR_BGR2YUV_I420)
        return self.package.request.Helpers(self.camera)._make_array_shared(planes.ravel(), config)


class Request:
    def __init__(self, module):
        self._module = module

    def __getattr__(self, name):
        """Whatever is called must exist in the real class, with the same arguments."""
        work = {"get_metadata": self._module.metadata, "make_array": self._module.array}[name]
        real = getattr(self._module.package.CompletedRequest, name)

        def checked(*arguments):
            signature(real).bind(self, *arguments)
            return work(*arguments)

        return checked
