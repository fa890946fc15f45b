"""The reader on one thread, against OpenCV's blob detector on the same pictures."""

import io
from collections.abc import Iterator
from functools import partial

import cv2

from benchmarks.figure import Figure, median_ms, one_thread
from vision.frame import Pixels
from vision.pictures import load_picture, to_jpeg
from vision.reader import Reader
from vision.render.scene import Scene

SIZES = ((320, 240), (1280, 960), (2304, 1296))
PHONE_PHOTO = (8000, 6000)


def measure() -> Iterator[Figure]:
    with one_thread():
        yield from _figures()


def _figures() -> Iterator[Figure]:
    reader = Reader()
    for size in SIZES:
        picture = _six_dice(size)
        ms = median_ms(partial(reader.read, picture))
        yield Figure(f"Reading six drawn dice at {size[0]}×{size[1]}", ms)
    yield Figure("The last, against finding blobs", median_ms(partial(_blobs, picture), 5) / ms, "× faster")
    large = cv2.resize(_six_dice(SIZES[1]), PHONE_PHOTO)
    yield Figure("Reading them at 48 megapixels", median_ms(partial(reader.read, large), 5))
    jpeg = to_jpeg(large)
    yield Figure("Decoding that JPEG", median_ms(lambda: load_picture(io.BytesIO(jpeg)), 3))


def _six_dice(size: tuple[int, int]) -> Pixels:
    *_, (_, picture) = Scene(seed=5, fps=2, size=size).throw("1 2 r3 b4 k5 g6")
    return picture


def _blobs(picture: Pixels) -> None:
    cv2.SimpleBlobDetector.create().detect(cv2.cvtColor(cv2.medianBlur(picture, 7), cv2.COLOR_BGR2GRAY))
