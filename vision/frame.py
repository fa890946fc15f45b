"""What a camera hands to vision."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy.typing as npt

# 8-bit rows of B, G, R, or of grey where a name says so. OpenCV's stubs keep no element type.
Pixels = npt.NDArray[Any]

# Corners as fractions of the picture's width and height, so that they fit the small and the full frame.
Outline = tuple[tuple[float, float], ...]

SMALL_SIDE = 320


@dataclass(frozen=True)
class Frame:
    """One moment of video. `full` costs time, and is valid only until the next frame is taken."""

    seconds: float  # by the camera's own clock, which never goes back
    small: Pixels  # grey, the whole view, about SMALL_SIDE on its long side
    full: Callable[[], Pixels]
