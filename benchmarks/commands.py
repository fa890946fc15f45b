"""Every command, from starting the process to its last line, or to the tower's first page."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import httpx

from benchmarks.figure import Figure, median_ms
from benchmarks.long_log import fill
from vision.render.scene import Scene

PROGRAM = Path(sys.executable).with_name("gilded-tower")
QUICK = {"--help": 200, "judge 3 6 g5": 200}
OTHERS = (
    "link",
    "lessons",
    "read dice.jpg",
    "teach risk dice.jpg",
    "forget --all",
    "replay throw.avi",
    "doctor",
)
ON_THE_LOG = ("export --format csv", "export --format json", "backup saved.zip", "restore saved.zip")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _film(folder)
        for words in (*QUICK, *OTHERS):
            yield Figure(f"`{words}`", median_ms(partial(_run, folder, words), 5), at_most=QUICK.get(words))
    for log, rolls in (("a fresh log", 1), ("100,000 rolls", 100_000)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            fill(folder / "home", rolls)
            yield Figure(f"`run` to its first page, {log}", _ready_ms(folder), at_most=2000)
            for words in ON_THE_LOG:
                yield Figure(f"`{words}`, {log}", median_ms(partial(_run, folder, words), 1))


def _film(folder: Path) -> None:
    scene = Scene(size=(1280, 960))
    video = cv2.VideoWriter(str(folder / "throw.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (1280, 960))
    for _, picture in (*scene.wait(0.5), *scene.throw("1 2 3 4 5 6"), *scene.wait(1)):
        video.write(picture)
    video.release()
    cv2.imwrite(str(folder / "dice.jpg"), picture)


def _environment(folder: Path) -> dict[str, str]:
    return {**os.environ, "GILDED_TOWER_HOME": str(folder / "home")}


def _run(folder: Path, words: str) -> None:
    # Off a Pi the doctor may find faults, and its exit status says so.
    subprocess.run(
        [PROGRAM, *words.split()],
        stdout=subprocess.DEVNULL,
        cwd=folder,
        env=_environment(folder),
        check=words != "doctor",
    )


def _ready_ms(folder: Path) -> float:
    words = ["run", "--camera", "none", "--host", "127.0.0.1", "--port", "0"]
    with httpx.Client(trust_env=False, follow_redirects=True) as client:
        started = time.perf_counter()
        with subprocess.Popen(
            [PROGRAM, *words], env=_environment(folder), stdout=subprocess.PIPE, text=True
        ) as tower:
            try:
                link = next(line for line in tower.stdout or () if line.startswith("Players:")).split()[1]
                client.get(link).raise_for_status()
                return (time.perf_counter() - started) * 1000
            finally:
                tower.terminate()
                tower.communicate()
