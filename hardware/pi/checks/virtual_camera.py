"""The Pi camera source against real picamera2 and libcamera. `virtual-camera.sh` prepares and runs it."""

import gc
import mmap
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import cv2
import libcamera
import numpy as np

from device.cameras.camera import CameraError
from device.cameras.pi import BUFFERS, PiCamera
from vision.frame import Frame

WIDTH, HEIGHT = 2304, 1296
COLOURS = {"red": (40, 40, 200), "gold": (50, 170, 215), "blue": (190, 80, 30)}
CONFIGURATION = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")


def film(folder: Path) -> None:
    """Three upright bands of colour, in front of the virtual camera."""
    # It passes a JPEG's YUV on unchanged, whatever was asked for, so the JPEG holds video's range already.
    bands = cv2.convertScaleAbs(np.array([list(COLOURS.values())], np.uint8), alpha=219 / 255, beta=16)
    cv2.imwrite(str(folder / "0.jpg"), cv2.resize(bands, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST))
    CONFIGURATION.write_text(
        "Virtual0:\n"
        f"  supported_formats: [{{width: {WIDTH}, height: {HEIGHT}, frame_rates: [30, 30]}},"
        " {width: 320, height: 180, frame_rates: [30, 30]}]\n"
        f"  frames: {{path: {folder}/}}\n"
        "  model: virtual\n"
    )


class Buffers:
    """picamera2's allocator, on plain memory."""

    needs_sync = False

    def allocate(self, streams: Any, use_case: str) -> None:
        self._memory: dict[Any, mmap.mmap] = {}
        self._buffers = {
            each.stream: [self._yuv(each.frame_size) for _ in range(each.buffer_count)] for each in streams
        }

    def buffers(self, stream: Any) -> list[Any]:
        return self._buffers[stream]

    def sync(self, allocator: Any, buffer: Any, write: bool) -> nullcontext[mmap.mmap]:
        return nullcontext(self._memory[buffer])

    def acquire(self, buffers: Any) -> None:
        pass

    release = acquire

    def _yuv(self, size: int) -> Any:
        file = os.memfd_create("frame")
        os.ftruncate(file, size)
        planes = []
        for start, length in [(0, 4), (4, 1), (5, 1)]:  # in sixths
            plane = libcamera.FrameBuffer.Plane()
            plane.fd, plane.offset, plane.length = file, size * start // 6, size * length // 6
            planes.append(plane)
        buffer = libcamera.FrameBuffer(planes)
        self._memory[buffer] = mmap.mmap(file, size)
        return buffer


def stand_in_for_the_pi() -> list[Any]:
    """The three things a virtual camera lacks: a display, sensor modes and DMA memory.

    Returns a list that gains each Picamera2 as it starts.
    """
    sys.modules["kms"] = MagicMock()
    import picamera2

    started = []
    kind, start = picamera2.Picamera2, picamera2.Picamera2.start
    mode = {"format": "NV12", "size": (WIDTH, HEIGHT), "bit_depth": 8, "crop_limits": (0, 0, WIDTH, HEIGHT)}

    def start_and_note(camera: Any) -> None:
        started.append(camera)
        start(camera)

    kind.start = start_and_note
    kind.sensor_modes = [mode]
    kind._get_raw_modes = lambda _: [mode]
    picamera2.picamera2.DmaAllocator = Buffers
    return started


def expect(holds: bool, what: str) -> None:
    print("ok  " if holds else "FAIL", what, flush=True)
    if not holds:
        sys.exit(1)


def check_pictures(frames: Iterator[Frame]) -> None:
    seconds = [frame.seconds for frame in islice(frames, 60)]
    expect(bool((np.diff(seconds) > 0).all()), f"60 frames in order over {seconds[-1] - seconds[0]:.1f} s")
    frame = next(frames)
    expect(frame.small.shape == (180, 320), f"small picture {frame.small.shape}")
    expect(frame.full().shape == (HEIGHT, WIDTH, 3), f"full picture {frame.full().shape}")
    for band, (name, colour) in enumerate(COLOURS.items()):
        seen = frame.full()[HEIGHT // 2, WIDTH * (2 * band + 1) // 6]
        expect(
            cv2.norm(seen - np.array(colour, float), cv2.NORM_INF) <= 5, f"{name} {colour} comes out {seen}"
        )


def check_busy() -> None:
    def fault_and_open_files() -> tuple[str, int]:
        try:
            with PiCamera().open():
                fault = ""
        except CameraError as error:
            fault = str(error)
        gc.collect()
        return fault, len(list(Path("/proc/self/fd").iterdir()))

    outcomes = {fault_and_open_files() for _ in range(5)}
    expect(len(outcomes) == 1, "retrying a busy camera leaks no file")
    fault, _ = outcomes.pop()
    expect("another program" in fault, fault)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        film(Path(folder))
        started = stand_in_for_the_pi()
        camera = PiCamera()
        try:
            with camera.open() as frames:
                check_pictures(frames)
                # Frames stop without a word, just as they do when the cable is lost.
                started[-1].camera = MagicMock(wraps=started[-1].camera, queue_request=MagicMock())
                stalled = time.monotonic()
                for _ in islice(frames, 2 * BUFFERS):
                    pass
            expect(False, "a stalled camera is a fault")
        except CameraError as fault:
            expect(
                "no pictures" in str(fault),
                f"closed {time.monotonic() - stalled:.1f} s after a stall: {fault}",
            )
        started.clear()
        with camera.open() as frames:
            print(f"reopened {camera.name}")
            check_pictures(frames)
            check_busy()


if __name__ == "__main__":
    main()
