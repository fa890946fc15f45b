"""Random throws, drawn with their labels."""

import cmath
import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.die import Doubt
from vision.frame import Pixels
from vision.render.dice import draw_body, draw_shadow, outline
from vision.render.props import Decoy, draw_decoy, draw_hand
from vision.render.solids import resting
from vision.render.styles import Light, Style
from vision.training.bodies import (
    POLYHEDRON_ROOM,
    SIDE,
    Body,
    Seat,
    any_camera,
    cocked,
    d6,
    overhead_camera,
    polyhedron,
    stack,
)
from vision.training.lens import photographed
from vision.training.marks import NOT_A_DIE, Marks, Picture, joined, mark
from vision.training.materials import any_colour, any_light, any_style, pick, shade_of, weighted
from vision.training.surfaces import any_surface, draw_trinket

TRAY_SHARE = 0.5
ON_A_TABLE = {"die": 62, "logo": 6, "cocked": 2, "polyhedron": 23, "trinket": 7}
IN_A_TRAY = {"die": 54, "logo": 5, "cocked": 7, "polyhedron": 11, "trinket": 3}
STACKS = {True: 30, False: 10}  # by whether the camera is overhead, where they are easiest to learn
FLAT_DECOYS: tuple[Decoy, ...] = ("coin", "token", "pencil")


def training_scene(rng: Generator, backdrops: Sequence[Pixels]) -> Picture:
    """A plain tray from above, or a cluttered table from any side. Stacks can be told only in the tray."""
    tray = rng.random() < TRAY_SHARE
    size = math.exp(rng.uniform(math.log(30), math.log(64)))
    overhead = tray and rng.random() < 0.55
    tilts = (0, 0.15, 0.3) if tray else (0, 0.15, 0.4, 0.62, 0.88, 1.02)
    camera = overhead_camera(rng) if overhead else any_camera(rng, pick(rng, tilts))
    picture = any_surface(rng, SIDE, size, backdrops, plain=tray or rng.random() < 0.15)
    if rng.random() < 0.08:
        skin = shade_of(rng, (115, 145, 195), 40)
        draw_hand(picture, rng.uniform(0, SIDE), rng.uniform(0, SIDE), size, rng.uniform(0, 7), skin)
    if rng.random() < 0.15:
        x, y = rng.uniform(0, SIDE, 2)
        draw_decoy(picture, pick(rng, FLAT_DECOYS), x, y, size, rng.uniform(0, 7), any_colour(rng))
    count = int(rng.uniform(0.05, 0.27) * (SIDE / size) ** 2)
    mixture = IN_A_TRAY | {"stack": STACKS[overhead]} if tray else ON_A_TABLE
    contents = [weighted(rng, mixture) for _ in range(count)]
    seats = _seats(
        rng, [size * (POLYHEDRON_ROOM if each == "polyhedron" else 1) for each in contents], SIDE * 0.5
    )
    styles = _styles(rng, picture, len(seats))
    bodies, labels = [], []
    for content, seat, style in zip(contents, seats, styles, strict=False):
        match content:
            case "trinket":
                pose = camera.pose(seat.place, size, resting(1))
                draw_trinket(rng, picture, pose.x, pose.y, size)
                labels.append(mark(pose.x, pose.y, size, NOT_A_DIE))
            case "polyhedron":
                bodies.append(polyhedron(rng, camera, seat))
            case "cocked":
                bodies.append(cocked(rng, camera, seat, style))
            case "stack":
                bodies += stack(rng, camera, seat, style, pick(rng, (style, pick(rng, styles))))
            case _:
                bodies.append(d6(rng, camera, seat, style, logo=content == "logo"))
    shown = _draw(rng, picture, bodies, glare=pick(rng, (0, 0.2, 0.6)))
    if rng.random() < 0.93:
        picture = photographed(rng, picture, size, harshness=pick(rng, (0.5, 1)))
    return Picture(picture, _in_view(labels + [body.label for body in bodies]), bodies=shown)


def unseen_scene(rng: Generator) -> Picture:
    """Six dice in a tray from above, in typefaces and materials that are kept from training."""
    size = rng.uniform(34, 54)
    camera = any_camera(rng, 0.1)
    picture = any_surface(rng, SIDE, size, (), plain=True)
    seats = _seats(rng, [size] * 6, SIDE / 2 - size * 1.1)
    bodies = [d6(rng, camera, seat, any_style(rng, held_out=True)) for seat in seats]
    _draw(rng, picture, bodies, glare=0.15)
    return Picture(photographed(rng, picture, size, harshness=0.5), joined([body.label for body in bodies]))


def mishap_scene(rng: Generator, mishap: Doubt) -> Picture:
    """Under a tower's camera, one flat die, and a last one that is stacked, cocked or cut off."""
    size, camera, style = rng.uniform(34, 54), overhead_camera(rng), any_style(rng)
    picture = any_surface(rng, SIDE, size, (), plain=True)
    bearing = 1j ** int(rng.integers(4))
    out = SIDE / 2 - size * rng.uniform(0, 0.3) if mishap == "cut-off" else rng.uniform(0, 100)
    flat, seat = (
        Seat(bearing * complex(x, rng.uniform(-100, 100)), size, rng.uniform(0, 7)) for x in (-110, out)
    )
    bodies = [d6(rng, camera, flat, style)]
    if mishap == "stacked":
        while len(pair := stack(rng, camera, seat, style, pick(rng, (style, any_style(rng))))) < 2:
            pass
        bodies += pair
    else:
        tilt = cmath.rect(rng.uniform(0.5, 0.75) * (mishap == "cocked"), rng.uniform(0, 2 * math.pi))
        bodies.append(d6(rng, camera, seat, style, tilt=(tilt.real, tilt.imag)))
    _draw(rng, picture, bodies, glare=0.15)
    return Picture(photographed(rng, picture, size, harshness=0.5), joined([body.label for body in bodies]))


def _styles(rng: Generator, floor: Pixels, count: int) -> list[Style]:
    """Dice come in sets, so neighbours often match. A few match the floor."""
    blue, green, red = np.median(floor[::16, ::16], axis=(0, 1)).tolist()
    styles: list[Style] = []
    matching = pick(rng, (0, 0.4, 0.8))
    for _ in range(count):
        if styles and rng.random() < matching:
            styles.append(replace(styles[-1], seed=int(rng.integers(2**31))))
        else:
            styles.append(
                any_style(rng, body=shade_of(rng, (blue, green, red), 20) if rng.random() < 0.07 else None)
            )
    return styles


def _in_view(labels: list[Marks]) -> Marks:
    marks = joined(labels)
    from_centre = np.maximum(np.abs(marks["x"] - SIDE / 2), np.abs(marks["y"] - SIDE / 2))
    return np.asarray(marks[from_centre < SIDE / 2 + marks["size"] * 0.6])


def _seats(rng: Generator, sizes: list[float], reach: float) -> list[Seat]:
    """Many touch a neighbour."""
    seats: list[Seat] = []
    huddle, variety = pick(rng, (0, 0.3, 0.8)), pick(rng, (0, 0.1, 0.25))
    for _ in range(len(sizes) * 20):
        place, angle = complex(*rng.uniform(-reach, reach, 2)), rng.uniform(0, 2 * math.pi)
        edge = sizes[len(seats)] * (1 - variety * rng.random())
        if seats and rng.random() < huddle:
            neighbour = pick(rng, seats[-3:])
            step = complex(rng.uniform(1.08, 1.4)) * cmath.rect(1, angle * 5)
            if rng.random() < 0.4:
                angle = neighbour.angle + rng.integers(4) * math.pi / 2
                step = cmath.rect(1, angle) * complex(1.01, rng.normal(0, 0.2))
            place = neighbour.place + step * (edge + neighbour.size) / 2
        seat = Seat(place, edge, angle)
        if max(abs(place.real), abs(place.imag)) <= reach and not any(map(seat.clashes, seats)):
            seats.append(seat)
        if len(seats) == len(sizes):
            break
    return seats


def _draw(rng: Generator, picture: Pixels, bodies: list[Body], glare: float) -> Pixels:
    """Number the bodies, draw them in place, and return which of them shows at each pixel."""
    shown = np.zeros(picture.shape[:2], np.uint8)
    for number, body in enumerate(bodies, 1):
        body.label["body"] = body.label["body"].item() or number
    light = any_light(rng)
    sky = Light((0, 0, -1), shadow=rng.uniform(0.1, 0.6), softness=rng.uniform(0.05, 0.2))
    lights = [light, sky][: rng.integers(1, 3)]
    for layer in (False, True):
        lying = sorted(
            (body for body in bodies if body.label["stacked"] == layer), key=lambda body: -body.depth
        )
        for body, source in itertools.product(lying, lights):
            draw_shadow(picture, body.pose, body.style, source)
        for body in lying:
            streak = rng.uniform(0.2, 0.9) * (rng.random() < glare)
            draw_body(picture, body.pose, body.style, replace(light, glare=streak))
            hull = cv2.convexHull(outline(body.pose, body.style).round().astype(np.int32))
            cv2.fillConvexPoly(shown, hull, body.label["body"].tolist())
    return shown
