"""The real app on a real table, with the camera and the machine faked."""

import itertools
from pathlib import Path
from typing import Any, Self

from flask.testing import FlaskClient

from rules.dice import parse_die
from table import commands as c
from table.table import Table
from tests.web.fakes import DIE_SIZE, HEIGHT, WIDTH, FakeCamera, FakeMachine, FakeTeacher, spot, tray_jpeg
from web.app import create_app
from web.door import Door
from web.keys import Role, Secrets
from web.ports import ThrowDemo
from web.server import Server


class Rig:
    def __init__(
        self, folder: Path, throw_demo: ThrowDemo | None = None, has_camera: bool = True, **clocks: Any
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.table = Table(folder, **clocks)
        self.secrets = Secrets(folder)
        self.door = Door(self.secrets)
        self.camera, self.teacher, self.machine = FakeCamera(), FakeTeacher(), FakeMachine()
        ports = self.camera, self.teacher, self.machine
        self.app = create_app(self.table, self.secrets, self.door, *ports, throw_demo, has_camera=has_camera)
        self.server: Server | None = None
        self._tracks = itertools.count(1)
        self._seconds = itertools.count(10, 10)

    def headers(self, role: str | None) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.secrets.key(Role[role.upper()])}"} if role else {}

    def client(self, role: str | None = "player") -> FlaskClient:
        """Flask's test client with the key of "view", "player" or "gm", or with none."""
        client = self.app.test_client()
        if role:
            client.environ_base["HTTP_AUTHORIZATION"] = self.headers(role)["Authorization"]
        return client

    @property
    def url(self) -> str:
        """Starts the real server, on loopback, when first asked."""
        if not self.server:
            self.server = Server(self.app, "127.0.0.1", 0)
            self.server.start()
            self.machine.url = f"http://127.0.0.1:{self.server.port}"
        return self.machine.url

    def link(self, role: str = "player", page: str = "/") -> str:
        return self.secrets.link(self.url, Role[role.upper()], page)

    def throw(self, dice: str, doubtful: str = "") -> int | None:
        """Gives the roll's id."""
        return self.table.submit(self.landing(dice, doubtful)).roll_id

    def landing(self, dice: str, doubtful: str = "") -> c.Landed:
        """As the camera would report "3 6 g5"; "4?" is cocked, and "4^" stacked."""
        numbers = itertools.count()

        def seen(text: str) -> c.SeenDie:
            die, (x, y) = parse_die(text.rstrip("?^")), spot(next(numbers))
            return c.SeenDie(
                track=next(self._tracks),
                x=x,
                y=y,
                size=DIE_SIZE,
                value=die.value,
                kind=die.kind,
                doubt={"?": "cocked", "^": "stacked"}.get(text[-1]),
                look="white",
            )

        new, unclear = tuple(map(seen, dice.split())), tuple(map(seen, doubtful.split()))
        photo = c.Photo(jpeg=tray_jpeg(len(new + unclear)), left=0, top=0, width=WIDTH, height=HEIGHT)
        seconds = next(self._seconds)
        return c.Landed(seconds=seconds, since=seconds - 1, new=new, doubtful=unclear, hand=True, photo=photo)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.server:
            self.server.close()
        self.table.close()
