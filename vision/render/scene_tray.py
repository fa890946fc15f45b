"""The scene's tray: felt inside a walnut wall with a brass inlay."""

from functools import cache

import cv2
import numpy as np

from vision.frame import Pixels
from vision.render.noise import noise_field
from vision.render.props import tray_floor

WALL = 0.07  # of the picture's height
FELT = (62, 88, 34)
WALNUT = (30, 48, 78)
BRASS = (70, 150, 190)


@cache
def draw_tray(width: int, height: int) -> Pixels:
    x, y = np.meshgrid(np.arange(width) - width / 2, np.arange(height) - height / 2)
    wall = WALL * height
    # The distance into the wall from a floor with round corners, in thicknesses of the wall.
    across, down = np.abs(x) - width / 2 + 2 * wall, np.abs(y) - height / 2 + 2 * wall
    corner = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    depth = (corner + np.minimum(np.maximum(across, down), 0)) / wall - 1

    rng = np.random.default_rng(0)
    streaks = cv2.resize(noise_field(rng, (height, width // 16), 1, -1), (width, height))
    wood = (1 + 0.1 * streaks - 0.25 * np.abs(depth - 0.4))[..., None] * WALNUT
    brass = (0.85 + 0.2 * np.sin(x / 70 + y / 45))[..., None] * BRASS
    felt = tray_floor(width, height, FELT) * (1 - 0.5 * np.exp(np.minimum(depth, 0) * 2.5))[..., None]

    picture = felt + (wood - felt) * np.clip(depth * wall, 0, 1)[..., None]
    inlay = np.clip((0.07 - np.abs(depth - 0.25)) * wall, 0, 1)[..., None]
    return np.asarray(np.clip(picture + (brass - picture) * inlay, 0, 255), np.uint8)
