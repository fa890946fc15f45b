"""Photographs of things that are not dice, from Debian's packages."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Pixels
from vision.training.materials import pick

PACKAGES = {
    "opencv-doc": Path("/usr/share/doc/opencv-doc/examples/data"),
    "tuxpaint-stamps-default": Path("/usr/share/tuxpaint/stamps"),
}
LARGEST_CUT_OUT = 256


def _files(package: str, pattern: str) -> list[Path]:
    files = sorted(PACKAGES[package].rglob(pattern))
    if not files:
        raise FileNotFoundError(f"no pictures in {PACKAGES[package]}; run: sudo apt install {package}")
    return files


@cache
def photographs() -> list[Pixels]:
    # The numbered ones are two dozen views of one chessboard.
    files = [path for path in _files("opencv-doc", "*.[jp][pn]g") if not path.stem[-2:].isdigit()]
    return [np.asarray(cv2.imread(str(path))) for path in files]


@cache
def cut_outs() -> list[Pixels]:
    """Toys, food, coins and tools, with an alpha channel."""
    found = []
    for path in _files("tuxpaint-stamps-default", "*.png"):
        pixels = np.asarray(cv2.imread(str(path), cv2.IMREAD_UNCHANGED))
        if pixels.shape[2:] == (4,) and pixels.dtype == np.uint8 and "alphabets" not in path.parts:
            scale = min(1, LARGEST_CUT_OUT / max(pixels.shape))
            found.append(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    return found


def any_view(rng: Generator, side: int) -> Pixels:
    photo = pick(rng, photographs())
    span = int(min(photo.shape[:2]) * rng.uniform(0.3, 1))
    y, x = (rng.integers(extent - span + 1) for extent in photo.shape[:2])
    return cv2.resize(photo[y : y + span, x : x + span], (side, side))


def draw_cut_out(rng: Generator, picture: Pixels, x: float, y: float, extent: float) -> None:
    thing = pick(rng, cut_outs())
    scale = extent / max(thing.shape)
    thing = cv2.resize(thing, None, fx=scale * 1.5, fy=scale * 1.5, interpolation=cv2.INTER_AREA)
    height, width = thing.shape[:2]
    placing = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0, 360), 1 / 1.5)
    placing[:, 2] += x - width / 2, y - height / 2
    placed = cv2.warpAffine(thing, placing, picture.shape[1::-1])
    cover = placed[..., 3] / np.float32(255)
    cv2.subtract(picture, np.full(4, 30.0), picture, np.roll(placed[..., 3] // 128, 3, axis=0))
    picture[:] = cv2.blendLinear(placed[..., :3].copy(), picture, cover, 1 - cover)
