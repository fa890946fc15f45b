"""A USB webcam."""

import queue
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2

from device.cameras.camera import CameraError, frame_of
from device.cameras.live import PATIENCE_SECONDS, refuse_black
from vision.frame import Frame, Pixels

WIDTH, HEIGHT, FPS = 1280, 960, 30
OPENING_SECONDS = 10.0
VIDEO_DEVICES = Path("/sys/class/video4linux")

Shot = tuple[float, Pixels]


def webcam_nodes() -> list[str]:
    """Linux's USB cameras, in the order of their sockets.

    /dev/videoN is no name for one: a Pi numbers its codecs among them, each webcam has a second node for
    metadata, and a webcam that is plugged in again may get another number.
    """
    found = []
    for node in VIDEO_DEVICES.glob("video*"):
        with suppress(OSError):  # unplugged just now
            device = (node / "device").resolve()
            if (device / "subsystem").resolve().name == "usb" and int((node / "index").read_text()) == 0:
                found.append((str(device), f"/dev/{node.name}"))
    return [node for _, node in sorted(found)]


class Webcam:
    """OpenCV's calls have no timeout, so they run on a thread that can be left behind."""

    def __init__(self, number: int = 0) -> None:
        self.name = f"webcam usb:{number}"
        self._number = number
        self._reader: threading.Thread | None = None

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        if self._reader and self._reader.is_alive():
            raise CameraError("The webcam has hung. Unplug it and plug it in again.")
        shots: queue.Queue[Shot | CameraError] = queue.Queue(maxsize=2)
        closing = threading.Event()
        self._reader = threading.Thread(target=self._read, args=(shots, closing), name="webcam", daemon=True)
        self._reader.start()
        try:
            _take(shots, OPENING_SECONDS)
            yield refuse_black(iter(lambda: frame_of(*_take(shots, PATIENCE_SECONDS)), None))
        finally:
            closing.set()
            self._reader.join(PATIENCE_SECONDS)

    def _read(self, shots: queue.Queue[Shot | CameraError], closing: threading.Event) -> None:
        try:
            with self._capture() as capture:
                while not closing.is_set():
                    taken, picture = capture.read()
                    if not taken:
                        raise CameraError("The webcam has stopped. Check its cable.")
                    _offer(shots, (time.monotonic(), picture))
        except CameraError as fault:
            _offer(shots, fault)
        except cv2.error:
            _offer(shots, CameraError("The webcam sent a broken picture. Check its cable."))

    @contextmanager
    def _capture(self) -> Iterator[cv2.VideoCapture]:
        if sys.platform == "linux":
            nodes = webcam_nodes()
            if self._number >= len(nodes):
                raise CameraError(f"No {self.name} is plugged in.")
            capture = cv2.VideoCapture(nodes[self._number], cv2.CAP_V4L2)
        else:
            capture = cv2.VideoCapture(self._number)
        try:
            if not capture.isOpened():
                raise CameraError(f"Cannot open {self.name}. Is it in use, or not allowed for this user?")
            # USB 2 carries this size at full speed only when it is compressed.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, WIDTH)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, HEIGHT)
            capture.set(cv2.CAP_PROP_FPS, FPS)
            yield capture
        finally:
            capture.release()


def _offer(shots: queue.Queue[Shot | CameraError], shot: Shot | CameraError) -> None:
    """The oldest picture makes way, so a slow taker never falls behind the table."""
    if shots.full():
        with suppress(queue.Empty):
            shots.get_nowait()
    shots.put_nowait(shot)


def _take(shots: queue.Queue[Shot | CameraError], seconds: float) -> Shot:
    try:
        shot = shots.get(timeout=seconds)
    except queue.Empty:
        raise CameraError("The webcam sends no pictures. Unplug it and plug it in again.") from None
    if isinstance(shot, CameraError):
        raise shot
    return shot
