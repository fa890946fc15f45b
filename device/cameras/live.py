"""Faults that any real camera can have."""

from collections.abc import Iterator

import cv2

from device.cameras.camera import CameraError
from vision.frame import Frame

PATIENCE_SECONDS = 3.0
BLACK_LEVEL = 20  # video's black is 16


def refuse_black(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Black for a moment is a hand over the lens; black that lasts is a fault.

    Nothing is passed on before the first lit frame, so a reopened camera that is still black never seems
    to have recovered.
    """
    black_since = None
    has_shown = False
    for frame in frames:
        if cv2.norm(frame.small[::4], cv2.NORM_INF) > BLACK_LEVEL:
            black_since, has_shown = None, True
        elif black_since is None:
            black_since = frame.seconds
        elif frame.seconds - black_since > PATIENCE_SECONDS:
            raise CameraError("The camera sees only black. Uncover the lens and check the lamp.")
        if has_shown:
            yield frame
