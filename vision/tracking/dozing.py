"""A tray lies still for most of an evening, and a thumbnail is enough to tell that it still does."""

import cv2

from vision.frame import Frame, Pixels
from vision.tracking.view import toned

# In seconds.
DOZE_AFTER = 1.0  # of stillness
LONGEST_DOZE = 0.5


class Doze:
    def __init__(self) -> None:
        self._thumbnail: Pixels | None = None
        self._since = 0.0

    def skips(self, frame: Frame, stirred_at: float, gain: float, threshold: float) -> bool:
        """Whether this frame is so like the last one that was not skipped that it need not be watched."""
        if frame.seconds - stirred_at < DOZE_AFTER:
            self._thumbnail = None
            return False
        thumbnail = toned(_halved(_halved(frame.small)), gain)
        if (
            self._thumbnail is not None
            and frame.seconds - self._since < LONGEST_DOZE
            and cv2.norm(thumbnail, self._thumbnail, cv2.NORM_INF) <= threshold
        ):
            return True
        self._thumbnail, self._since = thumbnail, frame.seconds
        return False


def _halved(grey: Pixels) -> Pixels:
    """OpenCV has a quick path for halving, and none for quartering."""
    return cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
