"""Does each camera see the whole tray well, and the lamp light it without glare?"""

import math
from collections.abc import Iterator

import numpy as np
from manifold3d import Manifold

from hardware import assembly
from hardware.boards import CAMERAS, Camera
from hardware.checks import Finding
from hardware.optics import View, camera_view
from hardware.solids import Array, hull, polygon, union
from hardware.tower import FLOOR, LARGEST_DIE, SMALLEST_DIE, Tower


def findings(t: Tower) -> Iterator[Finding]:
    tower = union(piece.solid for piece in assembly.printed(t))
    for camera in CAMERAS:
        yield from camera_findings(t, camera, tower)
    yield lamp_reach(t, tower)


def _outline(t: Tower, height: float, inset: float = 0) -> Array:
    corners = polygon(t.tray_outline).offset(-inset).to_polygons()[0]
    return np.array([(x, y, FLOOR + height) for x, y in corners])


def camera_findings(t: Tower, camera: Camera, tower: Manifold) -> Iterator[Finding]:
    view, name = camera_view(t, camera), camera.name
    space = np.vstack([_outline(t, 0.01, 0.01), _outline(t, LARGEST_DIE, 0.01)])
    spots = view.project(space)
    margin = np.minimum(spots, view.pixels - spots).min()
    yield Finding("Margin around the tray", name, margin, "px", at_least=20)
    hidden = (hull(np.vstack([space, view.eye])) ^ tower).volume()
    yield Finding("Tower in the line of sight", name, hidden, "mm³", at_most=0.01)
    depths = view.depth(space)
    yield Finding("Beyond the nearest focus", name, depths.min() - camera.nearest_focus, "mm", at_least=0)
    faces = view.depth(np.vstack([_outline(t, SMALLEST_DIE), _outline(t, LARGEST_DIE)]))
    yield Finding("Blur on a top face", name, blur(camera, faces.min(), faces.max()), "mm", at_most=0.3)
    yield Finding("Width of a 12 mm die", name, narrowest_die(t, view), "px", at_least=50)
    yield Finding("Lamp's reflection misses the lens by", name, glare_angle(t, view), "°", at_least=2)


def blur(camera: Camera, near: float, far: float) -> float:
    """The circle into which a point on a die spreads, with the focus set between the two depths."""
    return camera.focal_length / camera.f_number * (far - near) / (far + near)


def narrowest_die(t: Tower, view: View) -> float:
    """Across the top face, in the worst corner of the tray and the worst direction."""
    turns = np.radians(np.arange(0, 180, 15))
    halves = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * SMALLEST_DIE / 2
    tops = _outline(t, SMALLEST_DIE, SMALLEST_DIE / 2)[:, None]
    return float(np.linalg.norm(view.project(tops + halves) - view.project(tops - halves), axis=2).min())


def _grid(x: Array, y: Array, z: float) -> Array:
    return np.array([(across, along, z) for across in x for along in y])


def _lamp(t: Tower) -> Array:
    side, front, back = t.lamp
    return _grid(np.linspace(-side, side, 7), np.linspace(front, back, 3), t.shaft_top - 0.01)


def _tops(t: Tower, size: float, inset: float) -> Array:
    x, y = t.tray_width / 2 - inset, t.tray_back - inset
    grid = _grid(np.linspace(-x, x, 15), np.linspace(-y, y, 11), FLOOR + size)
    inside = polygon(t.tray_outline).offset(0.01 - inset).winding_number(grid[:, :2])
    return np.vstack([grid[np.array(inside) != 0], _outline(t, size, inset)])


def glare_angle(t: Tower, view: View) -> float:
    """The least angle between the lamp and what the lens sees mirrored in a die that lies flat.

    Negative where the mirrored ray meets the lamp's plane behind the lamp's front edge.
    """
    tops = np.vstack([_tops(t, SMALLEST_DIE, 0), _tops(t, LARGEST_DIE, 0)])
    mirrored = np.arctan2(tops[:, 1] - view.eye[1], view.eye[2] - tops[:, 2])
    to_lamp = np.arctan2(t.lamp[1] - tops[:, 1], t.shaft_top - tops[:, 2])
    return math.degrees((to_lamp - mirrored).min())


def lamp_reach(t: Tower, tower: Manifold) -> Finding:
    """Direct light alone, from an evenly glowing diffuser, with the tower's shadows."""
    lamp = _lamp(t)
    light = []
    for top in _tops(t, SMALLEST_DIE, SMALLEST_DIE / 2):
        seen = np.array([not tower.ray_cast(tuple(top), tuple(point)) for point in lamp])
        rays = lamp - top
        light.append((seen * rays[:, 2] ** 2 / np.linalg.norm(rays, axis=1) ** 4).sum())
    return Finding(
        "Light on the dimmest die, of the brightest's",
        "lamp",
        100 * min(light) / max(light),
        "%",
        at_least=33,
    )
