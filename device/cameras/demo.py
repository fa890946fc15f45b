"""A camera that films a drawn tray. Nothing downstream knows what was drawn."""

import queue
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import starmap

from device.cameras.camera import frame_of
from device.cameras.video import paced
from vision.frame import Frame
from vision.render.scene import STYLES, Scene, Shots

SIZE = (800, 600)
IDLE_SECONDS = 0.25  # between frames of a still tray
SETTLE_SECONDS = 0.4  # of full-rate video after each change, for the tracker to take it in
MOST_WAITING = 8
DIE = re.compile(f"[{''.join(STYLES)}]?[1-6]")


class DemoCamera:
    name = "Demo"

    def __init__(self) -> None:
        self._throws: queue.Queue[tuple[str, bool]] = queue.Queue(MOST_WAITING)

    def throw(self, dice: str | None = None, *, clear: bool = True) -> None:
        """Throw dice such as "3 6 g5 r2", or a random pool. Returns at once; any thread may call it."""
        dice = _random_pool() if dice is None else dice
        if not dice.split() or not all(map(DIE.fullmatch, dice.split())):
            raise ValueError(f'Name the dice as in "3 6 g5 r2", not {dice!r}')
        # Someone drumming on the button should not keep the tray busy for minutes.
        with suppress(queue.Full):
            self._throws.put_nowait((dice, clear))

    @contextmanager
    def open(self) -> Iterator[Iterator[Frame]]:
        yield self._frames(Scene(random.getrandbits(32), size=SIZE))

    def _frames(self, scene: Scene) -> Iterator[Frame]:
        start = time.monotonic()
        shots = scene.wait(SETTLE_SECONDS)
        while True:
            for frame in paced(starmap(frame_of, shots)):
                yield frame
            while True:
                try:
                    shots = _throw(scene, *self._throws.get(timeout=IDLE_SECONDS))
                    break
                except queue.Empty:
                    scene.seconds = max(scene.seconds + 1e-3, time.monotonic() - start)
                    yield Frame(scene.seconds, frame.small, frame.full)


def _throw(scene: Scene, dice: str, clear: bool) -> Shots:
    if clear and scene.dice:
        scene.dice.clear()
        yield from scene.wait(SETTLE_SECONDS)
    yield from scene.throw(dice)
    yield from scene.wait(SETTLE_SECONDS)


def _random_pool() -> str:
    faces = " ".join(random.choices("123456", k=random.choice((1, 2, 3, 3, 4, 4, 5, 6))))
    return f"g{faces}" if random.random() < 0.8 else faces
