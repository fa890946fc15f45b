"""Gothic ornament as flat drawings."""

import math

import numpy as np
from manifold3d import CrossSection, Manifold

from hardware.solids import Point, disc, facing, grow, merge, mirrored, on_wall, polygon, rectangle, union

RIB = 1.8
CARVING_DEPTH = 1.0


def lancet(width: float, z: Point) -> CrossSection:
    """A pointed window whose head never leans more than 45 degrees, so that it prints standing up."""
    turns = np.linspace(0, math.pi / 4, 5)
    head = [(width * (math.cos(turn) - 0.5), width * math.sin(turn)) for turn in turns]
    head.append((0, sum(head[-1])))
    spring = z[1] - head[-1][1]
    return mirrored(polygon([(0, z[0]), (width / 2, z[0]), *((x, spring + up) for x, up in head)]))


def ogee(width: float, z: Point) -> CrossSection:
    """A flame-shaped gable."""
    t = np.linspace(0, 1, 13)[:, None]
    curve = (1 - t) ** 3 * (1, 0) + 3 * t * (1 - t) ** 2 * (1, 0.62) + 3 * t**2 * (1 - t) * (0.14, 0.42)
    curve += t**3 * (0, 1)
    return mirrored(polygon([(0, z[0]), *((x * width / 2, z[0] + up * (z[1] - z[0])) for x, up in curve)]))


def quatrefoil(centre: Point, radius: float) -> CrossSection:
    lobes = (disc((0, radius * 0.54), radius * 0.46).rotate(turn) for turn in range(0, 360, 90))
    return merge([*lobes, disc((0, 0), radius * 0.4)]).translate(centre)


def rose(centre: Point, radius: float) -> CrossSection:
    """The openings of a rose window."""
    wedge = polygon([(0, 0), (radius, -radius * 0.268), (radius, radius * 0.268)])
    petal = (disc((radius * 0.8, 0), radius * 0.2) + disc((radius * 0.3, 0), radius * 0.07)).hull()
    petal = grow(petal ^ wedge, -RIB / 3)
    petals = merge(petal.rotate(turn) for turn in range(0, 360, 30)) - disc((0, 0), radius * 0.36)
    return (petals + quatrefoil((0, 0), radius * 0.27)).translate(centre)


def window(width: float, z: Point) -> CrossSection:
    """The openings of a two-light window under a quatrefoil, with its spandrels."""
    light = (width - 3 * RIB) / 2
    lights = lancet(light, (z[0], z[1] - width * 0.82)).translate(((light + RIB) / 2, 0))
    spandrels = rectangle((-width / 2, width / 2), (z[1] - width, z[1])) - grow(lancet(width, z), RIB / 2)
    return mirrored(lights) + quatrefoil((0, z[1] - width * 0.58), width * 0.27) + spandrels


def arcade(length: float, z: Point, pitch: float) -> CrossSection:
    count = int((length - 3) // pitch)
    arch = lancet(pitch * 0.68, z)
    return merge(arch.translate(((index - (count - 1) / 2) * pitch, 0)) for index in range(count))


def arcades(
    walls: list[tuple[Point, Point]], z: Point, pitch: float, depth: float = CARVING_DEPTH
) -> Manifold:
    """What to cut from the outside of each wall."""
    return union(on_wall(facing(arcade(math.dist(*wall), z, pitch), (-1, depth)), *wall) for wall in walls)
