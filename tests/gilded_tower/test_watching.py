import threading
from contextlib import contextmanager

import pytest

from device.cameras.camera import CameraError, frame_of
from gilded_tower import watching
from gilded_tower.capture import Capture
from table.table import Table
from vision.reader import Reader
from vision.render.scene import Scene


class BreakingCamera:
    """Loses its picture while a roll lies in the tray, returns, and sees one more roll."""

    name = "breaking"

    def __init__(self, error, stopping):
        self.scene = Scene(seed=3)
        self.spells = iter([self.first(error), self.second(stopping)])

    def first(self, error):
        yield from self.scene.wait(0.5)
        yield from self.scene.throw("2 5")
        yield from self.scene.wait(0.5)
        raise error

    def second(self, stopping):
        yield from self.scene.wait(1.5)
        yield from self.scene.take()
        yield from self.scene.wait(0.5)
        yield from self.scene.throw("6")
        yield from self.scene.wait(0.5)
        stopping.set()

    @contextmanager
    def open(self):
        yield (frame_of(*shot) for shot in next(self.spells))


@pytest.mark.parametrize("error", [CameraError("The camera sends only black frames."), RuntimeError("Oh no")])
def test_a_fault_is_shown_and_retried_and_doubles_no_roll(monkeypatch, error):
    monkeypatch.setattr(watching, "RETRY_SECONDS", 0)
    stopping, seen = threading.Event(), []
    with Table(None) as table:
        table.on_snapshot(lambda snapshot: seen.append((snapshot.camera_fault, snapshot.lights.blue)))
        capture = Capture(table, Reader().read)
        watching.Watcher(BreakingCamera(error, stopping), table, capture, lambda _: None, stopping).run()
        assert [roll.outcome for roll in table.rolls(10)] == ["full", "mixed"]
    [(fault, blue)] = {state for state in seen if state[0]}
    assert str(error) in fault
    assert blue == "fast"
    assert seen[-1] == (None, "steady")
