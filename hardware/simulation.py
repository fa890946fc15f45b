"""Drops pools of dice through the chute in MuJoCo."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import mujoco
import numpy as np

from hardware import chute
from hardware.solids import Array, Point, Vector, triangles
from hardware.tower import FLOOR, Tower

MM = 0.001
TIMESTEP = 0.0005
PATIENCE = 8.0  # seconds
SIZES = (12.0, 14.0, 16.0, 16.0, 16.0, 18.0, 20.0)  # most dice are 16 mm
ROUNDING = 0.08  # the radius of an edge, as a share of the size
DENSITY = 1200  # acrylic

# The surfaces are not measured, so each throw draws its own from these ranges.
PLASTIC_FRICTION = (0.2, 0.45)
FELT_FRICTION = (0.4, 0.8)
PLASTIC_BOUNCE = (0.4, 0.65)
FELT_BOUNCE = (0.2, 0.4)

# The face on each of a die's axes. Opposite faces add up to seven.
NORMALS: dict[int, Vector] = {
    1: (0, 0, 1),
    2: (0, 1, 0),
    3: (1, 0, 0),
    4: (-1, 0, 0),
    5: (0, -1, 0),
    6: (0, 0, -1),
}


@dataclass(frozen=True)
class Rest:
    """Where one die ended up."""

    size: float
    went_in: int  # the face that was on top as it was let go
    centre: Array
    rotation: Array  # 3 by 3, from the die's axes to the tower's

    @property
    def value(self) -> int:
        return top_face(self.rotation)

    @property
    def tilt_degrees(self) -> float:
        return float(np.degrees(np.arccos(min(1.0, np.abs(self.rotation[2]).max()))))

    @property
    def top(self) -> Array:
        """The middle of the top face."""
        return np.array(self.centre + self.rotation @ NORMALS[self.value] * self.size / 2)


Pool = tuple[Rest, ...]


def top_face(rotation: Array) -> int:
    return max(NORMALS, key=lambda face: float(rotation[2] @ NORMALS[face]))


def die_corners(size: float) -> Array:
    """A cube with its edges rounded."""
    ways = np.array(list(itertools.product((0, 1), repeat=3))[1:])
    corner = 0.5 - ROUNDING + ROUNDING * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    return np.concatenate([corner * sign * size for sign in itertools.product((-1, 1), repeat=3)])


def throws(tower: Tower, dice: int, seed: int) -> Iterator[Pool]:
    """Pools of one to six in turn, until at least that many dice have fallen."""
    for index in itertools.count():
        if dice <= 0:
            return
        rng = np.random.default_rng([seed, index])
        pool = index % 6 + 1
        yield throw(tower, pool, float(rng.choice(SIZES)), rng)
        dice -= pool


def throw(tower: Tower, pool: int, size: float, rng: np.random.Generator) -> Pool:
    model = _model(tower, pool, size)
    model.geom_friction[:, 0] = rng.uniform(*PLASTIC_FRICTION)
    model.geom_solref[:] = _spring(rng.uniform(*PLASTIC_BOUNCE))
    model.geom("felt").friction[0] = rng.uniform(*FELT_FRICTION)
    model.geom("felt").solref = _spring(rng.uniform(*FELT_BOUNCE))
    data = mujoco.MjData(model)
    poses = data.qpos.reshape(pool, 7)
    _let_go(tower, poses, size, rng)
    went_in = [top_face(_rotation(pose)) for pose in poses]
    while data.time < PATIENCE:
        before = poses.copy()
        mujoco.mj_step(model, data, nstep=round(0.1 / TIMESTEP))
        moved = np.abs(poses - before)
        if moved[:, :3].max() < 0.1 * MM and moved[:, 3:].max() < 0.003:
            break
    return tuple(
        Rest(size, face, pose[:3] / MM, _rotation(pose)) for face, pose in zip(went_in, poses, strict=True)
    )


def _let_go(tower: Tower, poses: Array, size: float, rng: np.random.Generator) -> None:
    """The gentlest throw, which mixes least: held level just over the hopper, with no speed or spin."""
    left, front, right, back = chute.mouth(tower).bounds()
    pitch = size * 1.42
    places = rng.permutation(list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0, 1))))[: len(poses)]
    hand = rng.uniform(
        (left + pitch, front + pitch, tower.hopper_top + size / 2),
        (right - pitch, back - pitch, tower.hopper_top + size / 2 + 30),
    )
    poses[:, :3] = (hand + places * pitch) * MM
    for pose in poses:
        yaw = rng.uniform(0, np.pi)
        face_up = np.zeros(4)
        mujoco.mju_quatZ2Vec(face_up, np.array(NORMALS[int(rng.integers(1, 7))], dtype=float))
        mujoco.mju_mulQuat(pose[3:], np.array([np.cos(yaw), 0, 0, np.sin(yaw)]), face_up)


def _rotation(pose: Array) -> Array:
    matrix = np.zeros(9)
    mujoco.mju_quat2Mat(matrix, pose[3:])
    return matrix.reshape(3, 3)


def _spring(bounce: float) -> Point:
    """The stiffness and damping, in MuJoCo's signs, of a contact that gives back this share of the speed."""
    rate = 0.4 / TIMESTEP
    damping_ratio = -np.log(bounce) / np.hypot(np.pi, np.log(bounce))
    return -(rate**2), -2 * damping_ratio * rate


@cache
def _model(tower: Tower, pool: int, size: float) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    spec.option.timestep = TIMESTEP
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    mesh = mujoco.mjtGeom.mjGEOM_MESH
    spec.worldbody.add_geom(
        name="felt", type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1), pos=(0, 0, FLOOR * MM), priority=1
    )
    for index, block in enumerate(chute.blocks(tower)):
        spec.add_mesh(name=f"block {index}", uservert=triangles(block)[0].ravel() * MM)
        spec.worldbody.add_geom(type=mesh, meshname=f"block {index}")
    spec.add_mesh(name="die", uservert=die_corners(size).ravel() * MM)
    for _ in range(pool):
        body = spec.worldbody.add_body()
        body.add_freejoint()
        body.add_geom(type=mesh, meshname="die", density=DENSITY)
    return spec.compile()
