"""Dice on a floor before a camera: flat, cocked or stacked, each with its label."""

import cmath
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.render.dice import outline
from vision.render.solids import Floats, Pose, resting, solid, turn
from vision.render.styles import Style
from vision.training.marks import (
    ANY_FACE,
    IGNORED,
    LOGO,
    NOT_A_DIE,
    ORDINARY_DESIGNS,
    PIP_DESIGNS,
    UNDERNEATH,
    Marks,
    mark,
)
from vision.training.materials import any_style, pick
from vision.training.typefaces import logos

SIDE = 384
POLYHEDRON_ROOM = 1.3  # its seat, in d6 edges
CORNERS = 0.3  # how much further than its middle a turned die juts out
LEAST_SHOWING = 0.12  # of the lower die in a stack: with less, no picture could tell it from one die


@dataclass(frozen=True)
class Camera:
    rotation: Floats  # from the floor's axes to the camera's
    axis: complex  # where the lens points, in pixels
    focal: float

    def pose(self, place: complex, size: float, rotation: Floats, height: float = 0.0) -> Pose:
        """Of a die at this place on the floor, which is measured in pixels from the picture's centre."""
        x, y, _ = self.rotation @ (place.real, place.imag, -height) + SIDE / 2
        lean = (complex(x, y) - self.axis) / self.focal
        shift = lean * height
        return Pose(x + shift.real, y + shift.imag, size, self.rotation @ rotation, (lean.real, lean.imag))


@dataclass(frozen=True)
class Body:
    pose: Pose
    style: Style
    label: Marks
    depth: float


def any_camera(rng: Generator, most_tilt: float) -> Camera:
    tilt = most_tilt * rng.uniform(0.55, 1)
    # People hold a camera upright, so a steep view always sees the near sides of dice below their tops.
    towards = rng.uniform(0, 2 * math.pi) if tilt < 0.62 and rng.random() < 0.5 else rng.normal(0, 0.2)
    focal = SIDE * rng.uniform(1.3, 4)
    axis = complex(*(SIDE / 2 + rng.normal(0, 0.17 - 0.12 * tilt, 2).clip(-0.3, 0.3) * focal))
    return Camera(turn(-tilt * math.cos(towards), tilt * math.sin(towards), 0), axis, focal)


def overhead_camera(rng: Generator) -> Camera:
    """As in a tower: dice show little of their sides."""
    return Camera(turn(0, 0, 0), complex(SIDE / 2, SIDE / 2), SIDE * rng.uniform(1.2, 8))


@dataclass(frozen=True)
class Seat:
    place: complex  # on the floor, in pixels from the picture's centre
    size: float
    angle: float

    def clashes(self, other: "Seat") -> bool:
        """Whether two cubes here would pass through each other, but for their rounded corners."""
        gap = self.place - other.place
        turned = self.angle - other.angle
        width = abs(math.cos(turned)) + abs(math.sin(turned))
        for first, second in ((self, other), (other, self)):
            along = gap * cmath.rect(1, -first.angle)
            if max(abs(along.real), abs(along.imag)) > (first.size + second.size * width**0.8) / 2:
                return False
        return True


def polyhedron(rng: Generator, camera: Camera, seat: Seat) -> Body:
    sides = pick(rng, (4, 8, 8, 8, 10, 10, 10, 10, 12, 20, 20))
    rotation = resting(int(rng.integers(sides)) + 1, seat.angle, sides=sides)
    rotation = turn(math.pi, 0, 0) @ rotation if sides == 4 else rotation
    size = seat.size / POLYHEDRON_ROOM
    pose = camera.pose(seat.place, size * rng.uniform(0.85, 1.15), rotation)
    x, y = pose.project(np.array([-rotation[2] * 0.4]))[0]
    return Body(pose, any_style(rng, sides), mark(x, y, size, NOT_A_DIE), _depth(camera, seat.place))


def cocked(rng: Generator, camera: Camera, seat: Seat, style: Style) -> Body:
    tilt = cmath.rect(rng.uniform(0.3, 0.78), rng.uniform(0, 2 * math.pi))
    body = d6(rng, camera, seat, style, tilt=(tilt.real, tilt.imag))
    body.label["face"] = ANY_FACE
    return body


def stack(rng: Generator, camera: Camera, seat: Seat, lower: Style, upper: Style) -> list[Body]:
    below = d6(rng, camera, seat, lower)
    place = seat.place + cmath.rect(seat.size * rng.uniform(0.1, 0.5), rng.uniform(0, 2 * math.pi))
    perch = Seat(place, seat.size * rng.uniform(1, 1.14), rng.uniform(0, 2 * math.pi))
    above = d6(rng, camera, perch, upper, height=seat.size)
    hulls = [cv2.convexHull(outline(body.pose, body.style)) for body in (below, above)]
    if cv2.intersectConvexConvex(hulls[0], hulls[1])[0] > (1 - LEAST_SHOWING) * cv2.contourArea(hulls[0]):
        return [below]
    below.label["face"], below.label["body"], above.label["stacked"] = IGNORED, UNDERNEATH, True
    # What shows of the lower die is easily taken for a side face. Then the lean is what gives it away.
    overhang = np.array([above.pose.x - below.pose.x, above.pose.y - below.pose.y]) / seat.size
    above.label["skew"] += overhang * (1 + CORNERS / np.hypot(*overhang))
    return [below, above]


def d6(
    rng: Generator,
    camera: Camera,
    seat: Seat,
    style: Style,
    *,
    logo: bool = False,
    tilt: tuple[float, float] = (0, 0),
    height: float = 0,
) -> Body:
    place, size = seat.place, seat.size
    face = value = int(rng.integers(1, 7))
    design = value - 1 + (PIP_DESIGNS if style.typeface else 0)
    if logo:
        symbol = int(rng.integers(len(logos())))
        style = replace(style, logo=(value, *logos()[symbol]), numeral_height=rng.uniform(0.48, 0.7))
        face, design = LOGO, ORDINARY_DESIGNS + symbol
    pose = camera.pose(place, size, resting(value, seat.angle, tilt), height)
    x, y = pose.project(solid(6).normals[value - 1 : value] * 0.5)[0]
    skew = (2 * (x - pose.x) / size, 2 * (y - pose.y) / size)
    return Body(pose, style, mark(x, y, size, face, design, skew), _depth(camera, place))


def _depth(camera: Camera, place: complex) -> float:
    x, y, z = camera.rotation[:, :2] @ (place.real, place.imag)
    return math.hypot(abs(complex(x + SIDE / 2, y + SIDE / 2) - camera.axis), camera.focal + z)
