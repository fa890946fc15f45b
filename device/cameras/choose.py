"""From `auto`, `pi`, `usb:N`, `demo` or a file's name to a camera."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from device.board import on_pi
from device.cameras.camera import Camera, CameraError
from device.cameras.pi import PiCamera
from device.cameras.usb import Webcam
from device.cameras.video import VideoFile
from vision.frame import Frame

WEBCAM_HINT = "This is the demo, with drawn dice. To read real ones with a webcam, add --camera usb:0"


def is_demo(choice: str) -> bool:
    """Off a Pi no camera is opened unasked; on one, a missing camera never turns into the demo."""
    return choice == "demo" or (choice == "auto" and not on_pi())


def choose(choice: str) -> Camera:
    """Touches no hardware. A CameraError here means that the choice itself is wrong."""
    if is_demo(choice):
        from device.cameras.demo import DemoCamera

        return DemoCamera()
    if choice == "auto":
        return FirstThatOpens([PiCamera(), Webcam()])
    if choice == "pi":
        return PiCamera()
    if choice == "usb" or choice.startswith("usb:"):
        number = choice.removeprefix("usb:")
        if not (number.isdecimal() and len(number) <= 3):
            raise CameraError(f"{choice!r} names no webcam: the first is usb:0, the second usb:1")
        return Webcam(int(number))
    return VideoFile(Path(choice).expanduser(), real_time=True)


class FirstThatOpens:
    """Looks again at every opening, so a camera that is plugged in later is found."""

    def __init__(self, cameras: Sequence[Camera]) -> None:
        self.name = "camera"
        self._cameras = cameras

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        with ExitStack() as opened:
            yield self._open_first(opened)

    def _open_first(self, opened: ExitStack) -> Iterator[Frame]:
        faults = []
        for camera in self._cameras:
            try:
                frames = opened.enter_context(camera.open())
            except CameraError as fault:
                faults.append(str(fault))
            else:
                self.name = camera.name
                return frames
        raise CameraError(" ".join(faults))
