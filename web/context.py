"""What one app was given, within reach of its views."""

from dataclasses import dataclass

from flask import Flask, current_app

from table.snapshot import Snapshot
from table.table import Table
from web.door import Door
from web.keys import Secrets
from web.ports import Camera, Machine, Teacher, ThrowDemo
from web.streams import Streams


@dataclass(frozen=True)
class Site:
    table: Table
    secrets: Secrets
    door: Door
    camera: Camera
    teacher: Teacher
    machine: Machine
    throw_demo: ThrowDemo | None  # None unless the camera is the demo
    has_camera: bool  # without one, rolls are typed or read from photos
    streams: Streams[Snapshot]

    def stir(self) -> None:
        """Has every stream look again now, after a change that the table knows nothing of."""
        self.streams.announce(self.table.snapshot)


def site_of(app: Flask) -> Site:
    given: Site = app.extensions["site"]
    return given


def site() -> Site:
    return site_of(current_app)
