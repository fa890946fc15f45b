"""A video file as a camera."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from device.cameras.camera import CameraError, frame_of, small_size
from vision.frame import Frame

USUAL_FPS = 30.0
NARROWEST = 16  # pixels of the small frame


class VideoFile:
    """Plays once. A file that is missing or is no video is refused at once, not when it is opened."""

    def __init__(self, path: Path, *, real_time: bool) -> None:
        self.name = path.name
        self._path = path
        self._real_time = real_time
        with self._capture() as capture:
            # FFmpeg also "plays" a photo, or a text file as terminal art.
            if capture.get(cv2.CAP_PROP_FOURCC) == cv2.VideoWriter.fourcc(*"ansi") or not (
                capture.grab() and capture.grab()
            ):
                raise CameraError(f"{path} is not a video that can be played")
            width, height = (
                int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)),
                int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)),
            )
            if min(small_size(width, height)) < NARROWEST:
                raise CameraError(f"{path} is too small or narrow to show dice, at {width}×{height} pixels")

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        with self._capture() as capture:
            yield paced(_decoded(capture)) if self._real_time else _decoded(capture)

    @contextmanager
    def _capture(self) -> Iterator[cv2.VideoCapture]:
        try:
            self._path.open("rb").close()
        except OSError as error:
            raise CameraError(f"Cannot open {self._path}: {error.strerror}") from error
        # Otherwise FFmpeg adds its own lines to our one about a bad file.
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        # A whole path, since FFmpeg takes whatever stands before a colon for a protocol.
        capture = cv2.VideoCapture(str(self._path.resolve()))
        try:
            yield capture
        finally:
            capture.release()


def _decoded(capture: cv2.VideoCapture) -> Iterator[Frame]:
    fps = capture.get(cv2.CAP_PROP_FPS)
    step = 1 / (fps if fps > 0 else USUAL_FPS)
    seconds = -step
    while True:
        decoded, picture = capture.read()
        if not decoded:
            return
        # Phones vary their frame rate, so the file's own times count wherever they move forward.
        stamped = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        seconds = stamped if stamped > seconds else seconds + step
        yield frame_of(seconds, picture)


def paced(
    frames: Iterator[Frame],
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[Frame]:
    """Hold each frame back until its time has come. None is dropped when the taker falls behind."""
    start = None
    for frame in frames:
        if start is None:
            start = clock() - frame.seconds
        sleep(max(0.0, start + frame.seconds - clock()))
        yield frame
