"""The table by itself, on a fresh log and on a long one."""

import itertools
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figure import Figure, median_ms
from benchmarks.long_log import fill
from table.commands import Landed, Photo, SeenDie
from table.table import Table

ROLLS = 100_000
TICKS = 100_000
PHOTO = Photo(jpeg=random.Random(0).randbytes(60_000), left=0, top=0, width=640, height=480)
DICE = tuple(SeenDie(track=n, x=90 * n, y=200, size=60, value=n) for n in range(1, 7))


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        fresh, long = Path(scratch, "fresh"), Path(scratch, "long")
        fill(fresh, 20)
        fill(long, ROLLS)
        yield Figure(f"Opening a log of {ROLLS:,} rolls", _opening_ms(long), at_most=200)
        short_ms, long_ms = _landing_ms(fresh), _landing_ms(long)
    yield Figure(f"Six dice judged, saved with a photo and shown, after {ROLLS:,} rolls", long_ms, at_most=25)
    yield Figure("The same against a fresh log", long_ms / short_ms, "×", at_most=2)
    yield Figure("The table's share of an idle frame", _tick_ms() * 1000, "µs", at_most=20)


def _opening_ms(folder: Path) -> float:
    start = time.perf_counter()
    with Table(folder):
        return (time.perf_counter() - start) * 1000


def _landing_ms(folder: Path) -> float:
    with Table(folder) as table:
        table.wait_for_copy()
        return median_ms(
            lambda: table.submit(Landed(seconds=1, since=0, new=DICE, hand=True, photo=PHOTO)), 101
        )


def _tick_ms() -> float:
    frames = itertools.count()
    with tempfile.TemporaryDirectory() as folder, Table(Path(folder), lambda: next(frames) / 30) as table:
        start = time.thread_time()
        for _ in range(TICKS):
            table.tick()
        return (time.thread_time() - start) * 1000 / TICKS
