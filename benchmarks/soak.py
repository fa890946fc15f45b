"""Eight hours of frames, with a roll a minute and a phone following, in a process of its own. Linux only."""

import multiprocessing
import os
import random
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import httpx

from benchmarks.figure import Figure
from benchmarks.rig import ScriptedCamera, running

HOURS = 8
PAGES = ("/", "/gm", "/history", "/fairness", "/recap", "/api/camera/view", "/api/camera")


def measure() -> Iterator[Figure]:
    as_on_the_pi = patch.dict(os.environ, MALLOC_ARENA_MAX="1")
    with as_on_the_pi, multiprocessing.get_context("spawn").Pool(1) as pool:
        hourly, peak, rolls = pool.apply(_play)
    yield Figure(
        f"Rolls logged of {HOURS * 60} thrown in {HOURS} simulated hours", rolls, "", at_least=HOURS * 60
    )
    yield Figure("Peak resident memory over those hours", peak, "MB", at_most=200)
    yield Figure("Its growth after the first hour", hourly[-1] - hourly[0], "MB", at_most=10)


def _play() -> tuple[list[float], float, int]:
    camera, dice, hourly = ScriptedCamera((640, 480)), random.Random(0), []
    with tempfile.TemporaryDirectory() as scratch, running(Path(scratch), camera) as (tower, client):
        threading.Thread(target=_follow, args=(client,), daemon=True).start()
        for minute in range(1, HOURS * 60 + 1):
            camera.play(camera.roll("g" + " ".join(dice.choices("123456", k=dice.randint(1, 6)))))
            camera.play(camera.scene.wait(minute * 60 - camera.scene.seconds))
            client.get(PAGES[minute % len(PAGES)], follow_redirects=True).raise_for_status()
            if minute % 60 == 0:
                hourly.append(_megabytes("VmRSS"))
        return hourly, _megabytes("VmHWM"), len(tower.table.rolls(500))


def _follow(client: httpx.Client) -> None:
    while not client.is_closed:
        with suppress(httpx.HTTPError, RuntimeError), client.stream("GET", "/api/events") as events:
            for _ in events.iter_raw():
                pass


def _megabytes(field: str) -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].split()[0]) * 1024 / 1e6
