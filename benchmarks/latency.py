"""From the frame that settles a roll to its outcome in Chromium: reading, photo, disk and network."""

import bisect
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.figure import Figure
from benchmarks.long_log import fill
from benchmarks.rig import ScriptedCamera, running
from table.snapshot import Snapshot
from vision.render.scene import Shots
from web.keys import Role

THROWS = 20
CAMERA_MODULE_3 = (2304, 1296)
POOLS = {"1 2 3 3 2 g1": "Failure", "6 2 3 4 5 g6": "Critical success"}
NOTE_WHEN_SHOWN = """outcome => {
    window.shownAt = null;
    new MutationObserver((_, observer) => {
        if (!document.querySelector(".outcome")?.textContent.includes(outcome)) return;
        window.shownAt = Date.now() / 1000;
        observer.disconnect();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def measure() -> Iterator[Figure]:
    for rolls in (1, 100_000):
        with tempfile.TemporaryDirectory() as scratch:
            fill(Path(scratch), rolls)
            from_frame, from_rest = zip(*_waits(Path(scratch)), strict=True)
        log = "a fresh log" if rolls == 1 else f"{rolls:,} rolls"
        yield Figure(
            f"Settling frame to Chromium, six dice, {log}", statistics.median(from_frame), at_most=50
        )
        yield Figure(f"Dice at rest to Chromium, slowest of {THROWS}, {log}", max(from_rest), at_most=250)


def _waits(folder: Path) -> Iterator[tuple[float, float]]:
    camera = ScriptedCamera(CAMERA_MODULE_3)
    handed: list[tuple[float, float]] = []
    logged: dict[int, float] = {}

    def in_real_time(shots: Shots) -> Shots:
        drawn = list(shots)  # beforehand, so that drawing is not timed
        start = time.time() - drawn[0][0]
        for seconds, picture in drawn:
            time.sleep(max(0, start + seconds - time.time()))
            handed.append((time.time(), start))
            yield seconds, picture

    def note_when_logged(now: Snapshot) -> None:
        if now.latest:
            logged.setdefault(now.latest.id, time.time())

    def throw(dice: str) -> Shots:
        camera.scene.dice.clear()
        yield from camera.scene.wait(1.2)
        yield from camera.scene.throw(dice)
        yield from camera.scene.wait(0.6)

    with running(folder, camera) as (tower, _), sync_playwright() as playwright:
        tower.table.on_snapshot(note_when_logged)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(tower.link(Role.PLAYER))
        page.wait_for_selector("body[data-connected]")
        for index, (dice, outcome) in enumerate([*POOLS.items()] * (THROWS // 2 + 1)):
            page.evaluate(NOTE_WHEN_SHOWN, outcome)
            camera.play(in_real_time(throw(dice)))
            if (shown := page.evaluate("window.shownAt")) is None:
                raise RuntimeError(f"{dice} never showed as {outcome}")
            frame_time, start = handed[bisect.bisect(handed, (logged[max(logged)],)) - 1]
            if index >= 2:  # the page may have begun with either outcome
                yield (shown - frame_time) * 1000, (shown - start - camera.scene.rested_at) * 1000
