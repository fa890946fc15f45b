"""What every source of frames promises."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Protocol

import cv2

from vision.frame import SMALL_SIDE, Frame, Pixels


class CameraError(Exception):
    """The camera gives no usable picture. The message is one line, for the people at the table."""


class Camera(Protocol):
    @property
    def name(self) -> str: ...

    def open(self) -> AbstractContextManager[Iterator[Frame]]:
        """Start the camera; after a CameraError, open it again.

        Opening, and taking the next frame, either succeed or raise CameraError within seconds. Only a video
        file's frames come to an end.
        """


def small_size(width: int, height: int) -> tuple[int, int]:
    scale = min(1.0, SMALL_SIDE / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))


def shrink(picture: Pixels) -> Pixels:
    """The small grey view of a colour or grey picture."""
    width, height = small_size(picture.shape[1], picture.shape[0])
    # Averaging every pixel costs several times as much as averaging four samples for each.
    samples = cv2.resize(picture, (2 * width, 2 * height), interpolation=cv2.INTER_NEAREST)
    grey = samples if samples.ndim == 2 else cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)


def frame_of(seconds: float, picture: Pixels) -> Frame:
    return Frame(seconds, shrink(picture), lambda: picture)
