"""The room that bought parts and cables take up."""

from itertools import pairwise

import numpy as np
from manifold3d import Manifold

from hardware import mounts
from hardware.boards import (
    CAMERA_BOARD,
    CAMERA_HOLES,
    CAMERA_THICKNESS,
    PI_THICKNESS,
    RIBBON_WIDTH,
    ZERO_2_W,
    Camera,
    Pi,
)
from hardware.solids import Vector, box, disc, hull, merge, polygon, rectangle, rod, union, upright
from hardware.tower import BAY_TOP, FLOOR, WALL, Tower

WIRE_BUNDLE = 3.0  # the radius of eight jumper wires


def felt(t: Tower) -> Manifold:
    return upright(polygon(t.tray_outline), (WALL, FLOOR))


def pi_board(t: Tower, pi: Pi) -> Manifold:
    length, width = pi.size
    board = rectangle((0, length), (0, width)) - merge(disc(hole, 1.35) for hole in pi.holes)
    top = PI_THICKNESS
    pieces = [upright(board, (0, top)), box((7, 58), (width - 6, width - 1), (top, top + 8.5))]
    if pi != ZERO_2_W:
        pieces += [box((67, 88), (y - 7.5, y + 7.5), (top, top + 16)) for y in (9, 27, 46)]
        pieces += [box((21, 37), (24, 40), (top, top + 2.4)), box((-2.5, 14), (21, 35), (-2, 0))]
    return union(pieces).transform(mounts.pi_pose(t, pi))


def pi_plugs(t: Tower, pi: Pi) -> Manifold:
    """The power plug, and jumper wires standing on the header with room to bend."""
    width, top = pi.size[1], PI_THICKNESS
    power = box((pi.power_socket - 6.2, pi.power_socket + 6.2), (-25, -1), (top - 1.7, top + 4.9))
    jumpers = box((7, 58), (width - 6, width - 1), (top + 8.5, top + 25))
    return (power + jumpers).transform(mounts.pi_pose(t, pi))


def breadboard(t: Tower) -> Manifold:
    left = 2 - mounts.drawer_side(t)
    return box(
        (left, left + 35), (t.base_back - 54, t.base_back - 7), (mounts.DRAWER_FLOOR, mounts.DRAWER_FLOOR + 9)
    )


def camera_board(t: Tower, camera: Camera) -> Manifold:
    board = rectangle(*CAMERA_BOARD) - merge(disc(hole, 1.1) for hole in CAMERA_HOLES)
    edge = CAMERA_BOARD[1][1]
    pieces = [
        upright(board, (0, CAMERA_THICKNESS)),
        box((-5.4, 5.4), (-5.4, 5.4), (-3.9, 0)),
        box((-5.6, 4.5), (-13, -5.4), (-1.8, 0)),
        rod((0, 0, 0), (0, 0, -camera.lens_height), 3.8),
        box((-10, 10), (edge - 5.7, edge), (CAMERA_THICKNESS, CAMERA_THICKNESS + 3.2)),
    ]
    return union(pieces).transform(mounts.camera_pose(t))


def led(place: Vector) -> Manifold:
    x, y, z = place
    radius = mounts.LED_DIAMETER / 2
    dome = Manifold.sphere(radius, 16).translate((x, y - 2, z))
    return dome + rod((x, y - 2, z), (x, y + WALL, z), radius) + rod((x, y + WALL, z), (x, y + 4, z), 2.9)


def button(t: Tower) -> Manifold:
    body = rod((0, 0, -20), (0, 0, 0), mounts.BUTTON_DIAMETER / 2)
    cap = rod((0, 0, 0.01), (0, 0, 1.5), 7) + rod((0, 0, 0), (0, 0, 3), 4.5)
    nut = rod((0, 0, -5), (0, 0, -2.6), 8.1)
    return (body + cap + nut).transform(mounts.button_pose(t))


def ribbon_route(t: Tower, pi: Pi) -> list[tuple[Vector, Vector]]:
    """Each point of the ribbon's middle line, with the way its width lies from there to the next."""
    across, along = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)
    x, y = t.turret
    high, low = t.gallery_top - 3, BAY_TOP - 3
    socket = mounts.on_pi(t, pi, (*pi.camera_socket, PI_THICKNESS + 3))
    return [
        (mounts.on_camera(t, (0, CAMERA_BOARD[1][1], CAMERA_THICKNESS + 1.5)), across),
        ((0, t.camera_y + 12, t.shaft_top + 9), across),
        ((0, t.camera_y + 13, high), across),
        ((0, y, high), along),
        ((x, y, high), along),
        ((x, y, low), across),
        ((x, socket[1], low), along),
        ((socket[0], socket[1], low), along),
        (socket, along),
    ]


def ribbon(t: Tower, pi: Pi) -> Manifold:
    return union(
        hull(
            np.array(
                [
                    np.add(point, np.multiply(width, side * RIBBON_WIDTH / 2)) + nudge
                    for point in (start, end)
                    for side in (-1, 1)
                    for nudge in 0.3 * np.eye(3)
                ]
            )
        )
        for (start, width), (end, _) in pairwise(ribbon_route(t, pi))
    )


def wire_route(t: Tower) -> list[Vector]:
    """From behind the LEDs, past the lamp and down the left turret to the breadboard."""
    x, y = t.turret
    high = t.gallery_top - 7
    return [
        (0, t.gallery_front + 12, high),
        (-26, t.gallery_front + 18, high),
        (-26, t.facade - 12, high),
        (-x, y, high),
        (-x, y, BAY_TOP - 8),
        (-x, t.base_back - 30, mounts.DRAWER_FLOOR + 20),
    ]


def wires(t: Tower) -> Manifold:
    return union(rod(start, end, WIRE_BUNDLE) for start, end in pairwise(wire_route(t)))
