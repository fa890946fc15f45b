"""The shapes of dice, and where one lies in a picture.

The camera's axes are x to the right, y down and z into the picture. Lengths are in d6 edges.
"""

import math
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import cv2
import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float32]

GOLDEN = (1 + math.sqrt(5)) / 2
# By number of sides: the distance from the centre to a face, and the width of a face's markings.
PROPORTIONS = {
    4: (0.27, 0.55),
    6: (0.5, 1.0),
    8: (0.43, 0.7),
    10: (0.48, 0.7),
    12: (0.57, 0.72),
    20: (0.62, 0.5),
}


@dataclass(frozen=True, eq=False)
class Solid:
    """Row n of `normals`, `across` and `down` belongs to the face that shows n + 1."""

    normals: Floats
    across: Floats
    down: Floats
    corners: Floats
    inradius: float
    face_width: float


@dataclass(frozen=True, eq=False)
class Pose:
    x: float  # the body's centre, in pixels
    y: float
    size: float  # a d6's edge, in pixels
    rotation: Floats  # from the die's axes to the camera's
    lean: tuple[float, float] = (
        0.0,
        0.0,
    )  # the line of sight: (x, y) from the lens axis over the focal length

    def project(self, points: Floats) -> Floats:
        """Where rows of points in the die's own axes fall in the picture."""
        turned = points @ self.rotation.T
        flat = turned[:, :2] - turned[:, 2:] * self.lean
        return np.asarray(flat * self.size + (self.x, self.y), np.float32)


def unit(vectors: npt.ArrayLike) -> Floats:
    rows = np.asarray(vectors, np.float32)
    return np.asarray(rows / np.sqrt((rows * rows).sum(-1, keepdims=True)), np.float32)


def turn(x: float, y: float, z: float) -> Floats:
    """The rotation about this axis by its length in radians."""
    return np.asarray(cv2.Rodrigues(np.array([x, y, z], float))[0], np.float32)


def resting(value: int, angle: float = 0.0, tilt: tuple[float, float] = (0.0, 0.0), sides: int = 6) -> Floats:
    """The rotation that shows `value`, spun by `angle`, then tipped right and down by `tilt` radians."""
    shape, face = solid(sides), value - 1
    upright = np.stack([shape.across[face], shape.down[face], -shape.normals[face]])
    rotation: Floats = turn(tilt[1], -tilt[0], 0) @ turn(0, 0, angle) @ upright
    return rotation


@cache
def solid(sides: int) -> Solid:
    normals = unit(_normals(sides))
    inradius, face_width = PROPORTIONS[sides]
    corners = _corners(normals, inradius)
    if sides == 6:
        down = np.roll(normals, 1, axis=1)
    else:
        rims = [corners[corners @ normal > inradius - 1e-3] - normal * inradius for normal in normals]
        down = -unit([max(rim, key=lambda corner: corner @ corner) for rim in rims])
    across = np.asarray(np.cross(normals, down), np.float32)
    return Solid(normals, across, down, corners, inradius, face_width)


def _normals(sides: int) -> list[tuple[float, ...]]:
    def cycled(a: float, b: float) -> list[tuple[float, ...]]:
        return [row for p, q in product((a, -a), (b, -b)) for row in ((0, p, q), (p, q, 0), (q, 0, p))]

    diagonals: list[tuple[float, ...]] = list(product((1, -1), repeat=3))
    shapes: dict[int, list[tuple[float, ...]]] = {
        4: [row for row in diagonals if math.prod(row) > 0],
        6: [(0, 0, 1), (1, 0, 0), (0, 1, 0), (0, -1, 0), (-1, 0, 0), (0, 0, -1)],
        8: diagonals,
        10: [(math.cos(n * math.pi / 5), math.sin(n * math.pi / 5), 0.85 * (-1) ** n) for n in range(10)],
        12: cycled(1, GOLDEN),
        20: diagonals + cycled(1 / GOLDEN, GOLDEN),
    }
    return shapes[sides]


def _corners(normals: Floats, inradius: float) -> Floats:
    triples = normals[np.array(list(combinations(range(len(normals)), 3)))]
    meeting = np.linalg.inv(triples[np.abs(np.linalg.det(triples)) > 1e-3]).sum(axis=2) * inradius
    inside = meeting[(meeting @ normals.T).max(axis=1) < inradius + 1e-3]
    return np.asarray(np.unique(inside.round(4), axis=0), np.float32)
