"""A small vocabulary of shapes on top of manifold3d."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import numpy.typing as npt
from manifold3d import CrossSection, JoinType, Manifold, OpType

Point = tuple[float, float]
Vector = tuple[float, float, float]
Array = npt.NDArray[np.float64]

SEGMENTS = 24


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def merge(shapes: Iterable[CrossSection]) -> CrossSection:
    return CrossSection.batch_boolean(list(shapes), OpType.Add)


def polygon(points: Sequence[Point]) -> CrossSection:
    return CrossSection.non_zero(np.array(points, dtype=float))


def rectangle(across: Point, up: Point) -> CrossSection:
    return polygon([(across[0], up[0]), (across[1], up[0]), (across[1], up[1]), (across[0], up[1])])


def disc(centre: Point, radius: float) -> CrossSection:
    return CrossSection.circle(radius, SEGMENTS).translate(centre)


def octagon(centre: Point, half_width: float) -> CrossSection:
    return CrossSection.circle(half_width / math.cos(math.pi / 8), 8).rotate(22.5).translate(centre)


def grow(shape: CrossSection, by: float) -> CrossSection:
    return shape.offset(by, JoinType.Miter, 4)


def mirrored(shape: CrossSection) -> CrossSection:
    return shape + shape.mirror((1, 0))


def upright(plan: CrossSection, z: Point) -> Manifold:
    """From a drawing in x and y."""
    return Manifold.extrude(plan, z[1] - z[0]).translate((0, 0, z[0]))


def facing(elevation: CrossSection, y: Point) -> Manifold:
    """From a drawing in x and z."""
    return upright(elevation, (-y[1], -y[0])).rotate((90, 0, 0))


def sideways(profile: CrossSection, x: Point) -> Manifold:
    """From a drawing in y and z."""
    return upright(profile, x).rotate((90, 0, 90))


def box(x: Point, y: Point, z: Point) -> Manifold:
    return upright(rectangle(x, y), z)


def hull(points: Sequence[Vector] | Array) -> Manifold:
    return Manifold.hull_points(np.array(points, dtype=float))


def loft(*levels: tuple[CrossSection, float]) -> Manifold:
    """The convex solid around plans at given heights."""
    return hull([(x, y, z) for plan, z in levels for ring in plan.to_polygons() for x, y in ring])


def pair(right: Manifold) -> list[Manifold]:
    return [right, right.mirror((1, 0, 0))]


def both(right: Manifold) -> Manifold:
    return union(pair(right))


def rod(start: Vector | Array, end: Vector | Array, radius: float) -> Manifold:
    x, y, z = np.subtract(end, start)
    turn = (0, math.degrees(math.atan2(math.hypot(x, y), z)), math.degrees(math.atan2(y, x)))
    upward = Manifold.cylinder(math.hypot(x, y, z), radius, radius, SEGMENTS)
    return upward.rotate(turn).translate((start[0], start[1], start[2]))


def on_wall(carving: Manifold, start: Point, end: Point) -> Manifold:
    """Moves something drawn around x = 0 on the plane y = 0 to the middle of an anticlockwise plan's edge."""
    heading = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    return carving.rotate((0, 0, heading)).translate(((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, 0))


def edges(plan: CrossSection) -> list[tuple[Point, Point]]:
    corners = [(float(x), float(y)) for x, y in plan.to_polygons()[0]]
    return list(zip(corners, corners[1:] + corners[:1], strict=True))


def triangles(solid: Manifold) -> tuple[Array, npt.NDArray[np.int64]]:
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=np.int64)
