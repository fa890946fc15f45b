"""Where the bought parts sit in the tower."""

import math

import numpy as np

from hardware.boards import ZERO_2_W, Pi
from hardware.solids import Array, Vector
from hardware.tower import DECK_TOP, WALL, Tower

DRAWER_DEPTH = 62.0
DRAWER_FLOOR = WALL + 2.4
LAMP_HEIGHT = 15.0  # from the diffuser up to the strips: far enough to blur them into one light
LED_PITCH = 11.0
LED_DIAMETER = 5.0
BUTTON_DIAMETER = 12.0
CAMERA_RISE = 7.5  # of the board's face above the gallery's underside


def _moved(pose: Array, point: Vector) -> Vector:
    x, y, z = pose @ (*point, 1)
    return float(x), float(y), float(z)


def camera_pose(t: Tower) -> Array:
    """From the board's own axes: x across, y towards the ribbon, z out of its back."""
    cos, sin = math.cos(math.radians(t.camera_tilt)), math.sin(math.radians(t.camera_tilt))
    return np.array([(1, 0, 0, 0), (0, cos, sin, t.camera_y), (0, -sin, cos, t.shaft_top + CAMERA_RISE)])


def on_camera(t: Tower, point: Vector) -> Vector:
    return _moved(camera_pose(t), point)


def camera_axis(t: Tower) -> Vector:
    x, y, z = -camera_pose(t)[:, 2]
    return float(x), float(y), float(z)


def drawer_side(t: Tower) -> float:
    return t.base_side - 11


def pi_pose(t: Tower, pi: Pi) -> Array:
    """Power socket to the back. The Zero's posts are lower, between the others, and clear a larger board."""
    right, back, up = (22, 9.5, 3.5) if pi == ZERO_2_W else (4, 1.5, 7.5)
    return np.array(
        [(-1, 0, 0, drawer_side(t) - right), (0, -1, 0, t.base_back - back), (0, 0, 1, DRAWER_FLOOR + up)]
    )


def on_pi(t: Tower, pi: Pi, point: Vector) -> Vector:
    return _moved(pi_pose(t, pi), point)


def leds(t: Tower) -> list[Vector]:
    """From the players' left to their right, on the fascia's face."""
    return [(place * LED_PITCH, t.gallery_front - WALL, t.shaft_top + 21) for place in range(-2, 3)]


def button_pose(t: Tower) -> Array:
    """On the right-hand desk's 45 degree slope, with z out towards the finger."""
    lean = math.sqrt(0.5)
    return np.array(
        [(1, 0, 0, t.base_side - 19), (0, lean, -lean, t.tray_back + 12), (0, lean, lean, DECK_TOP + 10)]
    )
