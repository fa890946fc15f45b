"""Lets a Pi camera's exposure, white balance and focus settle, then holds them until the light changes.

Left automatic, all three would hunt whenever a hand or a die came into view.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

# Neither mains frequency needs a setting: whole 10 ms exposures cancel 50 Hz flicker, and a frame of four
# 60 Hz half-cycles makes what is left of that one stand still.
FLICKER_MICROSECONDS = 10_000
FRAME_MICROSECONDS = 33_333
QUIET_GAIN = 4.0  # up to here a shorter exposure is worth its noise
EXPOSURE_STOPS = -0.7  # metered on the empty tray, and dice are brighter than felt
TRAY_METRES = 0.18  # the focus to hold where bare felt gives autofocus nothing to find

SETTLE_SECONDS = 0.7
GIVE_UP_SECONDS = 3.0
STEADY_FRAMES = 6
LOOK_SECONDS = 0.5
CHANGED_LOOKS = 5

# libcamera's enumerations
FLICKER_MANUAL = 1
FOCUS_MANUAL, FOCUS_AUTO = 0, 1
FOCUS_RANGE_FULL = 2
FOCUS_START = 0
FOCUS_SCANNING, FOCUSED = 1, 2

Metadata = Mapping[str, Any]


class Light(NamedTuple):
    """The picture's typical Y, U and V."""

    brightness: float
    blue: float
    red: float

    def differs(self, other: "Light", by: float) -> bool:
        """`by` is a fraction of the brightness; colour counts in proportion."""
        brighter, darker = max(self.brightness, other.brightness), min(self.brightness, other.brightness)
        return brighter > darker * (1 + by) + 2 or math.dist(self[1:], other[1:]) > 40 * by


def flicker_free(microseconds: float, gain: float) -> tuple[int, float]:
    """The same brightness from whole flicker periods, unless one period would already be too bright."""
    light = microseconds * gain
    if light < FLICKER_MICROSECONDS:
        return round(microseconds), gain
    periods = math.ceil(light / QUIET_GAIN / FLICKER_MICROSECONDS)
    exposure = min(periods, FRAME_MICROSECONDS // FLICKER_MICROSECONDS) * FLICKER_MICROSECONDS
    return exposure, light / exposure


class Lock:
    def __init__(
        self, offered: Mapping[str, tuple[Any, Any, Any]], set_controls: Callable[[dict[str, Any]], None]
    ) -> None:
        self.has_settled = False
        self._offered = offered
        self._set_controls = set_controls
        self._dioptres = 1 / TRAY_METRES
        self._held: dict[str, Any] | None = None
        self._since: float | None = None
        self._recent: deque[tuple[float, ...]] = deque(maxlen=STEADY_FRAMES)
        self._held_light: Light | None = None
        self._looks: deque[Light] = deque(maxlen=CHANGED_LOOKS)
        self._release()

    def watch(self, seconds: float, metadata: Metadata, light: Callable[[], Light]) -> None:
        """Call with every frame."""
        if self._since is None:
            self._since = seconds
        waited = seconds - self._since
        if self._held is None:
            if (self._is_steady(metadata) and waited >= SETTLE_SECONDS) or waited >= GIVE_UP_SECONDS:
                self._hold(metadata)
                self._since = seconds
        elif waited >= LOOK_SECONDS:
            self._since = seconds
            if self._light_has_changed(light()):
                self._release()
            elif not _obeys(metadata, self._held):
                self._set(self._held)

    def _release(self) -> None:
        self._held = self._held_light = None
        self._recent.clear()
        self._looks.clear()
        self._set(
            {
                "FrameDurationLimits": (FRAME_MICROSECONDS, FRAME_MICROSECONDS),
                "ExposureTime": 0,  # zero hands it back to the camera
                "AnalogueGain": 0,
                "ExposureValue": EXPOSURE_STOPS,
                "AeFlickerMode": FLICKER_MANUAL,
                "AeFlickerPeriod": FLICKER_MICROSECONDS,
                "AwbEnable": True,
                "AfMode": FOCUS_AUTO,
                "AfRange": FOCUS_RANGE_FULL,
                "AfTrigger": FOCUS_START,
            }
        )

    def _is_steady(self, metadata: Metadata) -> bool:
        exposure = metadata.get("ExposureTime", 1) * metadata.get("AnalogueGain", 1)
        self._recent.append((exposure, *metadata.get("ColourGains", (1, 1))))
        return (
            len(self._recent) == STEADY_FRAMES
            and all(max(values) <= 1.02 * min(values) for values in zip(*self._recent, strict=True))
            and metadata.get("AfState") != FOCUS_SCANNING
        )

    def _hold(self, metadata: Metadata) -> None:
        if metadata.get("AfState") == FOCUSED:
            self._dioptres = metadata["LensPosition"]
        self._held = {"AfMode": FOCUS_MANUAL, "LensPosition": self._dioptres}
        if "ColourGains" in metadata:
            self._held |= {"AwbEnable": False, "ColourGains": metadata["ColourGains"]}
        if "AnalogueGain" in self._offered:
            lowest, highest, _ = self._offered["AnalogueGain"]
            exposure, gain = flicker_free(metadata["ExposureTime"], metadata["AnalogueGain"])
            self._held |= {"ExposureTime": exposure, "AnalogueGain": min(max(gain, lowest), highest)}
        self._set(self._held)
        self.has_settled = True

    def _light_has_changed(self, light: Light) -> bool:
        """Unlike the light that was held, and steady for longer than a hand stays still."""
        self._held_light = held = self._held_light or light
        self._looks.append(light)
        return len(self._looks) == CHANGED_LOOKS and all(
            look.differs(held, by=0.2) and not look.differs(light, by=0.04) for look in self._looks
        )

    def _set(self, controls: Mapping[str, Any]) -> None:
        """A module without a focus motor, say, refuses the whole lot if focus is among them."""
        self._set_controls({name: value for name, value in controls.items() if name in self._offered})


def _obeys(metadata: Metadata, held: Mapping[str, Any]) -> bool:
    """Sensors round both, to their own steps."""
    names = held.keys() & {"ExposureTime", "AnalogueGain"}
    return all(math.isclose(metadata[name], held[name], rel_tol=0.1) for name in names)
