"""Dice that come to rest across the tray's outline, which the tracker follows but may not have read."""

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.die import Die
from vision.frame import Outline, Pixels
from vision.sightings import Landed
from vision.tracker import Read

WHOLE_PICTURE: Outline = ((0, 0), (1, 0), (1, 1), (0, 1))
REACH = 0.7  # of a die from its centre, in edges


def with_rim_read(landed: Landed, outline: Outline | None, read: Read) -> Landed:
    """Each unread die on the outline as the full picture shows it, or else as cut off."""
    unread = {
        track: die
        for track, die in landed.new.items()
        if die.doubt == "unreadable" and _straddles(die, outline or WHOLE_PICTURE, landed.pixels)
    }
    if not unread:
        return landed
    dice = read(landed.pixels)
    return replace(landed, new={**landed.new, **{track: _among(dice, die) for track, die in unread.items()}})


def _straddles(die: Die, outline: Outline, pixels: Pixels) -> bool:
    corners = np.multiply(outline, pixels.shape[1::-1]).astype(np.float32)
    return cv2.pointPolygonTest(corners, (die.x, die.y), measureDist=True) < REACH * die.size


def _among(dice: list[Die], unread: Die) -> Die:
    there = (die for die in dice if math.dist((die.x, die.y), (unread.x, unread.y)) < REACH * unread.size)
    return next(there, replace(unread, doubt="cut-off"))
