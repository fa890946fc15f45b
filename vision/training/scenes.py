"""Random throws, drawn with their labels."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from vision.frame import Pixels
from vision.render.dice import draw_body, draw_shadow
from vision.render.props import Decoy, draw_decoy, draw_hand
from vision.render.solids import Floats, Pose, resting, solid, turn
from vision.render.styles import Style
from vision.training.lens import photographed
from vision.training.marks import (
    ANY_FACE,
    IGNORED,
    LOGO,
    NOT_A_DIE,
    ORDINARY_DESIGNS,
    PIP_DESIGNS,
    Marks,
    Picture,
    joined,
    mark,
)
from vision.training.materials import any_colour, any_light, any_style, pick, shade_of, weighted
from vision.training.surfaces import any_surface, draw_trinket
from vision.training.typefaces import logos

SIDE = 384
CONTENTS = {"die": 62, "logo": 8, "cocked": 1, "stack": 2, "polyhedron": 21, "trinket": 6}
TRAY_CONTENTS = {"die": 40, "clear die": 16, "logo": 3, "cocked": 6, "stack": 18, "polyhedron": 14}
FLAT_DECOYS: tuple[Decoy, ...] = ("coin", "token", "pencil")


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


def training_scene(rng: Generator, backdrops: Sequence[Pixels]) -> Picture:
    size = math.exp(rng.uniform(math.log(29), math.log(62)))
    camera = _any_camera(rng, pick(rng, (0, 0, 0.15, 0.4, 0.62, 0.88)))
    picture = any_surface(rng, SIDE, size, backdrops, plain=rng.random() < 0.25)
    bodies, labels = [], []
    if rng.random() < 0.1:
        skin = shade_of(rng, (115, 145, 195), 40)
        draw_hand(picture, rng.uniform(0, SIDE), rng.uniform(0, SIDE), size, rng.uniform(0, 7), skin)
    if rng.random() < 0.15:
        x, y = rng.uniform(0, SIDE, 2)
        draw_decoy(picture, pick(rng, FLAT_DECOYS), x, y, size, rng.uniform(0, 7), any_colour(rng))
    for place, angle in _places(rng, size, int(rng.uniform(0.04, 0.27) * (SIDE / size) ** 2), SIDE * 0.47):
        content = weighted(rng, CONTENTS)
        if content == "trinket":
            pose = camera.pose(place, size, resting(1))
            draw_trinket(rng, picture, pose.x, pose.y, size)
            labels.append(mark(pose.x, pose.y, size, NOT_A_DIE))
        else:
            bodies += _bodies(rng, camera, content, place, size * rng.uniform(0.8, 1.04), angle)
    _draw(rng, picture, bodies, glare=pick(rng, (0, 0.2, 0.7)))
    return Picture(photographed(rng, picture, size), _in_view(labels + [body.label for body in bodies]))


def tray_scene(rng: Generator, backdrops: Sequence[Pixels]) -> Picture:
    """A plain tray from above. Only here can a stack be told from clutter, so it holds many."""
    size = rng.uniform(32, 62)
    camera = _any_camera(rng, pick(rng, (0, 0, 0.25)))
    picture = any_surface(rng, SIDE, size, backdrops, plain=True)
    bodies = []
    for place, angle in _places(rng, size, int(rng.uniform(0.08, 0.2) * (SIDE / size) ** 2), SIDE * 0.51):
        found = _bodies(rng, camera, weighted(rng, TRAY_CONTENTS), place, size * rng.uniform(0.85, 1), angle)
        below, above = (complex(*body.label[["x", "y"]].item()) for body in (found[0], found[-1]))
        if len(found) == 1 or abs(above - below) > size * 0.2:  # else the lower die does not show
            bodies += found
    _draw(rng, picture, bodies, glare=pick(rng, (0, 0.2, 0.7)))
    if rng.random() < 0.85:
        picture = photographed(rng, picture, size, harshness=0.5)
    return Picture(picture, _in_view([body.label for body in bodies]))


def _in_view(labels: list[Marks]) -> Marks:
    marks = joined(labels)
    from_centre = np.maximum(np.abs(marks["x"] - SIDE / 2), np.abs(marks["y"] - SIDE / 2))
    return np.asarray(marks[from_centre < SIDE / 2 + marks["size"] * 0.6])


def unseen_scene(rng: Generator) -> Picture:
    """Six dice in a tray from above, in typefaces and materials that are kept from training."""
    size = rng.uniform(34, 54)
    camera = _any_camera(rng, 0.1)
    picture = any_surface(rng, SIDE, size, (), plain=True)
    places = _places(rng, size, 6, SIDE / 2 - size * 1.1)
    bodies = [_d6(rng, camera, place, size, angle, any_style(rng, held_out=True)) for place, angle in places]
    _draw(rng, picture, bodies, glare=0.15)
    return Picture(photographed(rng, picture, size, harshness=0.5), joined([body.label for body in bodies]))


def _any_camera(rng: Generator, most_tilt: float) -> Camera:
    tilt = most_tilt * rng.uniform(0.55, 1)
    # People hold a camera upright, so a steep view always sees the near sides of dice below their tops.
    towards = rng.uniform(0, 2 * math.pi) if tilt < 0.62 and rng.random() < 0.5 else rng.normal(0, 0.2)
    focal = SIDE * rng.uniform(1.3, 4)
    axis = complex(*(SIDE / 2 + rng.normal(0, 0.17 - 0.12 * tilt, 2).clip(-0.3, 0.3) * focal))
    return Camera(turn(-tilt * math.cos(towards), tilt * math.sin(towards), 0), axis, focal)


def _places(rng: Generator, size: float, count: int, reach: float) -> list[tuple[complex, float]]:
    """Spots on the floor and the angle of the die at each. Many touch a neighbour."""
    places: list[tuple[complex, float]] = []
    huddle = pick(rng, (0.1, 0.4, 0.8))
    for _ in range(count * 20):
        place, angle, gap = complex(*rng.uniform(-reach, reach, 2)), rng.uniform(0, 2 * math.pi), 1.2
        if places and rng.random() < huddle:
            neighbour, its_angle = pick(rng, places)
            place = neighbour + cmath.rect(size * rng.uniform(1.2, 1.4), angle * 5)
            if rng.random() < 0.4:
                angle, gap = its_angle + rng.integers(4) * math.pi / 2, 1.02
                place = neighbour + cmath.rect(size, angle) * complex(1.03, rng.normal(0, 0.2))
        inside = max(abs(place.real), abs(place.imag)) <= reach
        if inside and all(abs(place - other) >= gap * size for other, _ in places):
            places.append((place, angle))
        if len(places) >= count:
            break
    return places


def _bodies(
    rng: Generator, camera: Camera, content: str, place: complex, size: float, angle: float
) -> list[Body]:
    if content == "polyhedron":
        sides = pick(rng, (4, 8, 8, 8, 10, 10, 10, 12, 20, 20))
        rotation = resting(int(rng.integers(sides)) + 1, angle, sides=sides)
        rotation = turn(math.pi, 0, 0) @ rotation if sides == 4 else rotation
        pose = camera.pose(place, size * rng.uniform(0.85, 1.15), rotation)
        x, y = pose.project(np.array([-rotation[2] * 0.4]))[0]
        return [Body(pose, any_style(rng, sides), mark(x, y, size, NOT_A_DIE), _depth(camera, place))]
    if content == "cocked":
        tilt = cmath.rect(rng.uniform(0.4, 0.78), rng.uniform(0, 2 * math.pi))
        cocked = _d6(rng, camera, place, size, angle, any_style(rng), tilt=(tilt.real, tilt.imag))
        cocked.label["face"] = ANY_FACE
        return [cocked]
    style = any_style(rng, materials={"clear": 1.0}) if content == "clear die" else any_style(rng)
    below = _d6(rng, camera, place, size, angle, style, logo=content == "logo")
    if content != "stack":
        return [below]
    below.label["face"] = IGNORED
    place += cmath.rect(size * rng.uniform(0.15, 0.5), rng.uniform(0, 2 * math.pi))
    style = below.style if rng.random() < 0.6 else any_style(rng)
    above = _d6(rng, camera, place, size * rng.uniform(1, 1.12), rng.uniform(0, 7), style, height=size)
    above.label["stacked"] = True
    return [below, above]


def _d6(
    rng: Generator,
    camera: Camera,
    place: complex,
    size: float,
    angle: float,
    style: Style,
    *,
    logo: bool = False,
    tilt: tuple[float, float] = (0, 0),
    height: float = 0,
) -> Body:
    face = value = int(rng.integers(1, 7))
    design = value - 1 + (PIP_DESIGNS if style.typeface else 0)
    if logo:
        symbol = int(rng.integers(len(logos())))
        style = replace(style, logo=(value, *logos()[symbol]), numeral_height=rng.uniform(0.48, 0.7))
        face, design = LOGO, ORDINARY_DESIGNS + symbol
    pose = camera.pose(place, size, resting(value, angle, tilt), height)
    x, y = pose.project(solid(6).normals[value - 1 : value] * 0.5)[0]
    skew = (2 * (x - pose.x) / size, 2 * (y - pose.y) / size)
    return Body(pose, style, mark(x, y, size, face, design, skew), _depth(camera, place) - height * 10)


def _depth(camera: Camera, place: complex) -> float:
    return float(camera.rotation[2, :2] @ (place.real, place.imag))


def _draw(rng: Generator, picture: Pixels, bodies: list[Body], glare: float) -> None:
    light = any_light(rng)
    for body in bodies:
        draw_shadow(picture, body.pose, body.style, light)
    for body in sorted(bodies, key=lambda body: -body.depth):
        if body.label["stacked"]:
            draw_shadow(picture, body.pose, body.style, light)
        draw_body(
            picture,
            body.pose,
            body.style,
            replace(light, glare=rng.uniform(0.2, 0.9) * (rng.random() < glare)),
        )
