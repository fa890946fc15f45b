"""What the tracker costs a frame on one thread, on a drawn tray with a camera's noise."""

import time
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from benchmarks.figure import Figure, one_thread
from device.cameras.camera import shrink
from vision.die import Die
from vision.frame import Frame, Pixels
from vision.reader import Reader
from vision.render.scene import Scene, Shot
from vision.tracker import Tracker


def measure() -> Iterator[Figure]:
    with one_thread():
        yield from _figures()


def _figures() -> Iterator[Figure]:
    scene, reader, rng = Scene(), Reader(), np.random.default_rng(0)
    readings: list[float] = []

    def read(pixels: Pixels) -> list[Die]:
        start = time.thread_time()
        dice = reader.read(pixels)
        readings.append(time.thread_time() - start)
        return dice

    tracker = Tracker(read)

    def filmed(seconds: float, picture: Pixels) -> Frame:
        small = shrink(picture)
        noisy = cv2.add(small, rng.normal(0, 2, small.shape), dtype=cv2.CV_8U)
        return Frame(seconds, noisy, lambda: picture)

    def mean_ms(shots: Iterable[Shot]) -> float:
        frames = [filmed(*shot) for shot in shots]
        readings.clear()
        start = time.thread_time()
        for frame in frames:
            tracker.see(frame)
        return (time.thread_time() - start - sum(readings)) * 1000 / len(frames)

    mean_ms(scene.wait(1))
    yield Figure("Watching dice tumble, a frame", mean_ms(scene.throw("1 2 3 4 5 g6")))
    mean_ms(scene.wait(1))
    yield Figure("Readings for one throw", len(readings), "calls", at_most=3)
    yield Figure("Watching a still tray, a frame", mean_ms(scene.wait(20)), at_most=0.5)
    yield Figure("Readings of a still tray", len(readings), "calls", at_most=0)
    yield Figure("Watching a hand, a frame", mean_ms(scene.hover(2)))
