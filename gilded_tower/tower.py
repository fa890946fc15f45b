"""The running tower: every part, wired together."""

import logging
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from gpiozero import Factory

from device.cameras.camera import Camera
from device.cameras.choose import choose
from device.cameras.demo import DemoCamera
from device.clock import is_synchronised
from device.panel import Panel, PinError
from gilded_tower import doctor
from gilded_tower.address import announced
from gilded_tower.capture import Capture
from gilded_tower.machine import Machine
from gilded_tower.settings import Settings
from gilded_tower.teaching import Teacher
from gilded_tower.viewfinder import Viewfinder
from gilded_tower.watching import Watcher
from table import commands
from table.review.chores import Chores
from table.snapshot import Snapshot
from table.table import Table
from vision.lessons import LessonBook
from vision.reader import Reader
from web.app import create_app
from web.door import Door
from web.keys import Role, Secrets
from web.server import Server

DEMO_FOLDER = "demo"
STOP_SECONDS = 15

log = logging.getLogger(__name__)


class Tower:
    """Making one claims the data folder, the port and the pins; entering it starts watching and serving."""

    def __init__(
        self, folder: Path, settings: Settings, *, camera: Camera | None = None, pins: Factory | None = None
    ) -> None:
        self.camera = camera or (None if settings.camera == "none" else choose(settings.camera))
        demo = self.camera if isinstance(self.camera, DemoCamera) else None
        self.demo = demo is not None
        self._folder = folder
        self._stopping = threading.Event()
        self._pin_fault: str | None = None
        # Drawn rolls, and what is taught from them, never mix with real ones.
        log_folder = folder / DEMO_FOLDER if demo else folder
        with ExitStack() as claimed:
            self.table = claimed.enter_context(Table(log_folder, synchronised=is_synchronised))
            self.secrets = Secrets(folder)
            book = LessonBook(log_folder)
            book.current()  # a damaged file is reported now, not at the first roll
            teacher = Teacher(book)
            self.table.on_correction(teacher.corrected)
            read = self._read = Reader(book).read
            capture = Capture(self.table, read, teacher.takes)
            self._viewfinder = Viewfinder(self.table, capture.tracker, read)
            self._watcher = Watcher(self.camera, self.table, capture, self._viewfinder.offer, self._stopping)
            self._machine = Machine(lambda: (settings.host, self._server.port), self._examine)
            door = Door(self.secrets)
            self.app = create_app(
                self.table,
                self.secrets,
                door,
                self._viewfinder,
                teacher,
                self._machine,
                demo.throw if demo else None,
                has_camera=self.camera is not None,
            )
            self._server: Server = Server(self.app, settings.host, settings.port)
            claimed.callback(self._server.close)
            claimed.enter_context(announced(folder, settings.host, self._server.port))
            self._panel = self._claim_pins(claimed, settings, door, pins)
            self._claimed = claimed.pop_all()

    @property
    def url(self) -> str:
        return self._machine.address()

    def link(self, role: Role, page: str = "/") -> str:
        return self.secrets.link(self.url, role, page)

    def stop(self) -> None:
        self._stopping.set()

    def wait(self) -> None:
        # In short waits, because Windows delivers Ctrl+C only between them.
        while not self._stopping.wait(1):
            pass

    def __enter__(self) -> Self:
        self._claimed.enter_context(Chores(self.table, lambda: self.secrets.webhooks, demo=self.demo))
        self._server.start()
        watching = threading.Thread(target=self._watcher.run, name="capture", daemon=True)
        watching.start()
        self._claimed.callback(watching.join, STOP_SECONDS)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._claimed.close()

    def _claim_pins(
        self, claimed: ExitStack, settings: Settings, door: Door, pins: Factory | None
    ) -> Panel | None:
        def press() -> None:
            self.table.submit(commands.PressButton())

        try:
            panel = claimed.enter_context(
                Panel(settings.pins, on_press=press, on_hold=door.admit, factory=pins)
            )
        except PinError as error:
            log.warning("%s. The phones still show every roll.", error)
            self._pin_fault = str(error)
            return None

        def light(snapshot: Snapshot) -> None:
            panel.show(snapshot.lights.model_dump())

        self.table.on_snapshot(light)
        return panel

    def _examine(self) -> list[doctor.Finding]:
        return doctor.examine(
            self._folder,
            self._read,
            camera_name=self.camera.name if self.camera else None,
            camera_fault=self.table.snapshot.camera_fault,
            picture=self._viewfinder.picture() if self.camera else None,
            pin_fault=self._pin_fault,
            button_down=bool(self._panel and self._panel.button_down),
            outline=self._viewfinder.outline(),
        )
