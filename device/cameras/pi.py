"""A Raspberry Pi camera module, through picamera2."""

import logging
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any

import cv2
import numpy as np

from device.cameras.camera import CameraError, small_size
from device.cameras.exposure import Light, Lock
from device.cameras.live import PATIENCE_SECONDS, refuse_black
from vision.frame import Frame, Pixels

MIN_WIDTH = 1280
BUFFERS = 4
CHECK_THE_CABLE = "Switch the Pi off and push both ends of the ribbon cable home."

Mode = Mapping[str, Any]

log = logging.getLogger(__name__)


class PiCamera:
    def __init__(self) -> None:
        self.name = "Pi camera"

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        with _faults():
            camera = _first_module()
        try:
            with _faults():
                self.name = f"Pi camera ({camera.camera_properties['Model']})"
                _configure(camera)
                lock = Lock(camera.camera_controls, camera.set_controls)
                camera.start()
            with closing(_frames(camera, lock)) as frames:
                yield refuse_black(frames)
        finally:
            _close(camera)


def full_view_mode(modes: Sequence[Mode]) -> Mode:
    """The smallest mode that is large enough and sees all that the lens does; small ones often crop."""

    def view(mode: Mode) -> int:
        _, _, width, height = mode["crop_limits"]
        return int(width * height)

    widest = max(map(view, modes))
    whole = [mode for mode in modes if view(mode) >= 0.99 * widest]
    large = [mode for mode in whole if mode["size"][0] >= MIN_WIDTH] or whole
    return min(large, key=lambda mode: (mode["size"], -mode["bit_depth"]))


@contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise CameraError(f"The Pi camera sends no pictures. {CHECK_THE_CABLE}") from None
    except (RuntimeError, OSError) as error:
        cause = str(error.__cause__ or error).rstrip(".")
        raise CameraError(f"The Pi camera failed: {cause}. Is another program using it?") from error


def _first_module() -> Any:
    try:
        from libcamera import CameraManager
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: built for another numpy
        raise CameraError(f"Cannot load picamera2 ({error}). Run the installer again.") from error
    for number, found in enumerate(Picamera2.global_camera_info()):
        if "/usb" not in found["Id"]:
            # Each Picamera2 that finds its camera busy leaks a pipe, and we retry all evening.
            module = CameraManager.singleton().cameras[found["Num"]]
            module.acquire()
            module.release()
            return Picamera2(number)
    raise CameraError(f"No Pi camera was found. {CHECK_THE_CABLE}")


def _configure(camera: Any) -> None:
    from libcamera import ColorSpace

    mode = full_view_mode(camera.sensor_modes)
    # YUV is half the memory traffic of RGB, and its first plane is the grey picture as it stands.
    camera.configure(
        camera.create_video_configuration(
            main={"size": mode["size"], "format": "YUV420"},
            lores={"size": small_size(*mode["size"]), "format": "YUV420"},
            raw=None,
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            colour_space=ColorSpace.Smpte170m(),  # the one that OpenCV converts from
            buffer_count=BUFFERS,
        )
    )


def _frames(camera: Any, lock: Lock) -> Generator[Frame, None, None]:
    width, height = camera.camera_config["lores"]["size"]
    full_width = camera.camera_config["main"]["size"][0]
    while True:
        with _faults(), camera.captured_request(wait=PATIENCE_SECONDS) as request:
            metadata = request.get_metadata()
            seconds = metadata["SensorTimestamp"] / 1e9
            planes = request.make_array("lores")
            lock.watch(seconds, metadata, partial(_light, planes, width, height))
            # Dice emerging from the first dark, blurred frames would look like a throw.
            if lock.has_settled:
                small = np.ascontiguousarray(planes[:height, :width])
                yield Frame(seconds, small, cache(partial(_colour, request, full_width)))


def _colour(request: Any, width: int) -> Pixels:
    with _faults():
        padded = cv2.cvtColor(request.make_array("main"), cv2.COLOR_YUV2BGR_I420)
    return np.ascontiguousarray(padded[:, :width])


def _light(planes: Pixels, width: int, height: int) -> Light:
    """Medians, which a few dice do not move."""
    blue, red = planes[height:].reshape(2, height // 2, -1)[:, ::4, : width // 2 : 4]
    return Light(*(float(np.median(plane)) for plane in (planes[:height:8, :width:8], blue, red)))


def _close(camera: Any) -> None:
    try:
        # A capture that timed out is still queued, and closing would wait behind it for ever.
        camera.cancel_all_and_flush()
        camera.close()
    except (RuntimeError, OSError):
        log.exception("The Pi camera did not close cleanly")
