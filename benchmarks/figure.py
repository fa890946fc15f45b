"""One row of the benchmark's table."""

import statistics
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = "ms"
    at_most: float | None = None
    at_least: float | None = None


def median_ms(work: Callable[[], object], repeat: int = 15) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=repeat)) * 1000


@contextmanager
def one_thread() -> Iterator[None]:
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    yield
    cv2.setNumThreads(threads)
