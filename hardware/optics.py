"""A pinhole camera, and the one that each supported module makes in the tower."""

import math
from dataclasses import dataclass

import numpy as np

from hardware import mounts
from hardware.boards import Camera
from hardware.solids import Array, Vector
from hardware.tower import Tower


@dataclass(frozen=True)
class View:
    eye: Array
    axes: Array  # rows: the picture's right, its up, and back out of it
    focal_px: float
    pixels: tuple[int, int]

    def depth(self, points: Array) -> Array:
        return np.array((self.eye - points) @ self.axes[2])

    def project(self, points: Array) -> Array:
        """To columns and rows."""
        flat = (points - self.eye) @ self.axes[:2].T / self.depth(points)[..., None]
        return np.array(flat * (1, -1) * self.focal_px + np.divide(self.pixels, 2))


def camera_view(t: Tower, camera: Camera) -> View:
    """Published angles are rounded and disagree a little; this takes the one that shows least."""
    sides = zip(camera.pixels, camera.view_degrees, strict=True)
    focal_px = max(side / 2 / math.tan(math.radians(angle / 2)) for side, angle in sides)
    eye = mounts.on_camera(t, (0, 0, -camera.lens_height))
    return View(np.array(eye), mounts.camera_pose(t)[:, :3].T, focal_px, camera.pixels)


def view_of(target: Vector, turn: float, rise: float, field: float, pixels: tuple[int, int]) -> View:
    """From `turn` degrees to the players' right and `rise` above, showing `field` millimetres of height."""
    turn, rise, distance = math.radians(turn), math.radians(rise), 1100
    back = np.array([math.sin(turn) * math.cos(rise), -math.cos(turn) * math.cos(rise), math.sin(rise)])
    right = np.array([math.cos(turn), math.sin(turn), 0])
    axes = np.array([right, np.cross(back, right), back])
    return View(back * distance + target, axes, pixels[1] * distance / field, pixels)
