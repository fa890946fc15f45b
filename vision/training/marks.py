"""The labels that drawn scenes and real photos share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import numpy.typing as npt

from vision.frame import Pixels

# A mark's `face` is 1 to 6 or one of these.
NOT_A_DIE, LOGO, ANY_FACE, IGNORED = 0, 7, 8, 9
UNKNOWN = -1

MARK = np.dtype(
    [
        ("x", "f4"),  # the centre of the top face
        ("y", "f4"),
        ("size", "f4"),
        ("face", "i2"),
        ("design", "i2"),  # which pattern of pips, numeral or logo; UNKNOWN on anything else
        ("skew", "f4", 2),  # from the body's centre to the top face's, in half edges; NaN on real dice
        ("stacked", "?"),
        ("body", "u1"),  # its number in the picture's `bodies`, or 0
    ]
)
Marks = npt.NDArray[Any]
UNDERNEATH = 255  # the number of every body that is the lower one of a stack
PIP_DESIGNS, ORDINARY_DESIGNS = 6, 12


@dataclass
class Picture:
    pixels: Pixels
    marks: Marks
    from_above: bool = False  # so it may be turned any way up
    bodies: Pixels | None = None  # if drawn: at each pixel, 0 or the number of the die that shows there


def mark(
    x: float,
    y: float,
    size: float,
    face: int,
    design: int = UNKNOWN,
    skew: tuple[float, float] = (np.nan, np.nan),
    stacked: bool = False,
) -> Marks:
    return np.array([(x, y, size, face, design, skew, stacked, 0)], MARK)


def joined(marks: list[Marks]) -> Marks:
    return np.concatenate([np.zeros(0, MARK), *marks])


def is_die(marks: Marks) -> npt.NDArray[np.bool_]:
    return np.asarray((marks["face"] != NOT_A_DIE) & (marks["face"] != IGNORED))


def clear_of_dice(marks: Marks, x: float, y: float, size: float) -> bool:
    """Whether a crop here is so far from every die, in place or in scale, that it must be refused."""
    dice = marks[marks["face"] != NOT_A_DIE]
    gap = np.hypot(dice["x"] - x, dice["y"] - y) / dice["size"]
    near = (gap < 0.6) & (np.abs(np.log(size / dice["size"])) < 0.8)
    return not (near | ((dice["face"] >= ANY_FACE) | dice["stacked"]) & (gap < 1)).any()
