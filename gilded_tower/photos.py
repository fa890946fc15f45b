"""The part of a picture that may be kept: the camera also sees someone's home."""

from collections.abc import Sequence

import cv2
import numpy as np

from table.commands.camera import Photo
from vision.die import Die
from vision.frame import Outline, Pixels
from vision.pictures import shrink, to_jpeg

LONGEST_SIDE = 800
MARGIN = 1.3  # from a die's centre, in die edges


def cropped_photo(pixels: Pixels, dice: Sequence[Die], outline: Outline | None = None) -> Photo:
    """Only the tray where it has an outline, and otherwise the box around the dice."""
    extent = np.array(pixels.shape[1::-1])
    if outline:
        corners = np.array(outline) * extent
    else:
        corners = np.array(
            [np.add((die.x, die.y), side * die.size) for die in dice for side in (-MARGIN, MARGIN)]
        )
    origin = corners.min(axis=0).clip(0, extent - 1).astype(int)
    left, top = origin.tolist()
    right, bottom = np.ceil(corners.max(axis=0)).clip(origin + 1, extent).astype(int).tolist()
    crop = shrink(pixels[top:bottom, left:right], LONGEST_SIDE)
    height, width = crop.shape[:2]
    scale = max(width, height) / max(right - left, bottom - top)
    if outline:
        tray = np.zeros_like(crop)
        cv2.fillPoly(tray, [((corners - origin) * scale).round().astype(np.int32)], (255, 255, 255))
        crop = cv2.bitwise_and(crop, tray)
    return Photo(jpeg=to_jpeg(crop), left=left, top=top, width=right - left, height=bottom - top, scale=scale)
