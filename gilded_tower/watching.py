"""The capture loop: keeps a camera open, shows its faults, and feeds the watchdog."""

import logging
import threading
from collections.abc import Callable, Iterator

from device.cameras.camera import Camera, CameraError
from device.systemd import Watchdog
from gilded_tower.capture import Capture
from table import commands
from table.table import Table
from vision.frame import Frame

RETRY_SECONDS = 1.0
IDLE_SECONDS = 0.25

log = logging.getLogger(__name__)


class Watcher:
    def __init__(
        self,
        camera: Camera | None,
        table: Table,
        capture: Capture,
        on_frame: Callable[[Frame], None],
        stopping: threading.Event,
    ) -> None:
        self._camera = camera
        self._table = table
        self._capture = capture
        self._on_frame = on_frame
        self._watchdog = Watchdog()
        self._fault: str | None = None
        self._stopping = stopping

    def run(self) -> None:
        """Until stopped. With no camera, or once a video has ended, it only keeps the table's time."""
        while self._camera and not self._watch(self._camera) and not self._stopping.wait(RETRY_SECONDS):
            self._keep_time()
        while not self._stopping.wait(IDLE_SECONDS):
            self._keep_time()

    def _watch(self, camera: Camera) -> bool:
        """False after a fault."""
        try:
            with camera.open() as frames:
                self._follow(frames)
        except CameraError as error:
            self._report(str(error))
        except Exception as error:
            # The table must never be left looking at a ready light with nothing behind it.
            log.exception("The capture loop failed")
            self._report(f"The dice reader failed: {error}")
        self._capture.interrupt()
        return self._fault is None

    def _follow(self, frames: Iterator[Frame]) -> None:
        for frame in frames:
            self._capture.see(frame)
            self._on_frame(frame)
            self._report(None)
            self._watchdog.feed()
            if self._stopping.is_set():
                return

    def _report(self, fault: str | None) -> None:
        if fault != self._fault:
            self._fault = fault
            log.warning("%s", fault or "The camera is back")
            self._table.submit(commands.CameraFault(message=fault) if fault else commands.CameraRecovered())

    def _keep_time(self) -> None:
        self._table.tick()
        self._watchdog.feed()
