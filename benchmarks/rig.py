"""A whole tower on a loopback port, with a camera that plays what a benchmark hands it."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import httpx

from device.cameras.camera import frame_of
from gilded_tower.settings import Settings
from gilded_tower.tower import Tower
from vision.frame import Frame
from vision.render.scene import Scene, Shots
from web.keys import Role


class ScriptedCamera:
    name = "Scripted"

    def __init__(self, size: tuple[int, int]) -> None:
        self.scene = Scene(seed=11, size=size)
        self._scripts: queue.Queue[Shots] = queue.Queue()

    def play(self, shots: Shots) -> None:
        """Returns once the tower has seen the last of them."""
        self._scripts.put(shots)
        self._scripts.join()

    def roll(self, dice: str) -> Shots:
        yield from self.scene.wait(0.5)
        yield from self.scene.throw(dice)
        yield from self.scene.wait(1.5)
        yield from self.scene.take()

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        yield self._frames()

    def _frames(self) -> Iterator[Frame]:
        frame = frame_of(*next(self.scene.wait(0)))
        while True:
            with suppress(queue.Empty):
                for seconds, picture in self._scripts.get(timeout=1 / 30):
                    frame = (
                        replace(frame, seconds=seconds)
                        if picture is frame.full()
                        else frame_of(seconds, picture)
                    )
                    yield frame
                self._scripts.task_done()
            self.scene.seconds += 1 / 30
            yield replace(frame, seconds=self.scene.seconds)


@contextmanager
def running(folder: Path, camera: ScriptedCamera) -> Iterator[tuple[Tower, httpx.Client]]:
    """The tower, and a client that holds the GM's key."""
    with Tower(folder, Settings(host="127.0.0.1", port=0), camera=camera) as tower:
        tower.table.wait_for_copy()
        key = {"Authorization": f"Bearer {tower.secrets.key(Role.GM)}"}
        with httpx.Client(base_url=tower.url, headers=key, trust_env=False, timeout=120) as client:
            yield tower, client
