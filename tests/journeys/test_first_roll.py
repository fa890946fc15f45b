"""From frames to the pins, an open page and the stored row."""

import sqlite3
import threading
import time
from contextlib import closing, contextmanager

import cv2
import pytest
from playwright.sync_api import expect

from device.cameras.video import VideoFile
from device.pins import DEFAULT_GPIO, LEDS
from gilded_tower.settings import Settings
from gilded_tower.tower import Tower
from table.storage.folder import Folder
from web.keys import Role


def eventually(observe, expected):
    deadline = time.monotonic() + 30
    while (seen := observe()) != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert seen == expected


def lit(pins):
    return {led.name for led in LEDS if pins.pin(led.gpio).state}


def stored(folder):
    with closing(sqlite3.connect(Folder(folder).database)) as db:
        return db.execute("SELECT outcome, value, gilded_taken FROM rolls").fetchall()


def watching(phones, tower):
    page = phones(tower.link(Role.PLAYER))
    expect(page.locator("body[data-connected]")).to_be_attached()
    page.evaluate("window.neverReloaded = true")
    return page


def test_drawn_dice_reach_the_pins_the_page_and_the_log(tower, pins, phones, home):
    page = watching(phones, tower)
    eventually(lambda: lit(pins), {"blue"})

    tower.camera.throw("3 6 g5")
    expect(page.get_by_text("Full success").first).to_be_visible()
    eventually(lambda: lit(pins) - {"gold"}, {"green", "blue"})
    assert stored(home / "demo") == [("full", 6, 0)]
    [photo] = Folder(home / "demo").photos.iterdir()
    assert cv2.imread(str(photo)).size < 800 * 600 * 3

    button = pins.pin(DEFAULT_GPIO["button"])
    button.drive_low()
    time.sleep(0.25)  # as long as a finger stays down
    button.drive_high()
    eventually(lambda: stored(home / "demo"), [("mixed", 5, 1)])
    expect(page.get_by_text("Mixed success").first).to_be_visible()
    eventually(lambda: lit(pins), {"amber", "gold", "blue"})
    assert page.evaluate("window.neverReloaded")
    assert not Folder(home).database.exists()


class CuedVideo(VideoFile):
    """Waits for the page to be open."""

    def __init__(self, path):
        super().__init__(path, real_time=True)
        self.cue, self.ended = threading.Event(), threading.Event()

    @contextmanager
    def open(self):
        self.cue.wait(60)
        with super().open() as frames:
            yield frames
        self.ended.set()


@pytest.mark.real_dice
def test_a_real_throw_is_logged_once_lit_and_shown(real_dice, pins, phones, home):
    home.mkdir()
    video = CuedVideo(real_dice / "throws" / "tirada_1.mp4")
    with Tower(home, Settings(host="127.0.0.1", port=0), camera=video, pins=pins) as tower:
        page = watching(phones, tower)
        video.cue.set()
        expect(page.get_by_text("Mixed success").first).to_be_visible()
        assert video.ended.wait(120)
        [roll] = tower.table.rolls(10)
        assert sorted(die.value for die in roll.dice) == [1, 1, 2, 3, 4]
        eventually(lambda: lit(pins), {"amber", "blue"})
        assert page.evaluate("window.neverReloaded")
    assert stored(home) == [("mixed", 4, 0)]
