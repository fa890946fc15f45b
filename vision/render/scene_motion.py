"""How drawn dice move. Each path is worked out backwards from the face and place that it must end on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.render.solids import Floats, Pose, resting, turn
from vision.render.styles import Style

FOCAL_LENGTH = 1.6  # in picture widths
ON_A_CORNER = 0.6  # radians that a spinning die leans


@dataclass(frozen=True)
class Attitude:
    place: complex
    rotation: Floats
    height: float = 0.0  # above the floor, in die edges
    speed: float = 0.0  # from 1 when thrown to 0 at rest

    def pose(self, edge: float, picture: complex) -> Pose:
        lean = (self.place - picture / 2) / (FOCAL_LENGTH * picture.real)
        size = edge * (1 + 0.1 * self.height)
        return Pose(self.place.real, self.place.imag, size, self.rotation, (lean.real, lean.imag))


@dataclass(eq=False)
class Cube:
    """A die, as it lies or is going to."""

    value: int
    style: Style
    place: complex
    angle: float
    tilt: float = 0.0
    height: float = 0.0  # 1 on top of another die

    def at_rest(self) -> Attitude:
        return Attitude(self.place, resting(self.value, self.angle, (self.tilt, 0)), self.height)


@dataclass(frozen=True)
class Path:
    starts: float
    ends: float
    move: Callable[[float], Attitude]  # by the seconds since it started
    waiting: Cube | None = None  # how the die lies until then, if it is in the tray

    def shows(self, seconds: float) -> bool:
        return seconds >= self.starts or self.waiting is not None

    def at(self, seconds: float) -> Attitude:
        if self.waiting and seconds < self.starts:
            return self.waiting.at_rest()
        return self.move(seconds - self.starts)


def tumble(
    cube: Cube, start: complex, edge: float, rng: np.random.Generator, delay: float, spin: float = 0.0
) -> Path:
    """Bounce and roll from `start`, spin on a corner for `spin` seconds, and drop flat."""
    rest, travel = cube.at_rest(), cube.place - start
    length = rng.uniform(0.3, 0.45) + 0.03 * abs(travel) / edge
    axis = np.array([travel.imag, -travel.real, 0]) / max(abs(travel), 1)
    swerve, twist, bounces = rng.uniform(-0.25, 0.25), rng.uniform(-4, 4), rng.integers(2, 5)

    def move(seconds: float) -> Attitude:
        left = max(1 - seconds / length, 0)
        far = left**2
        place = cube.place - travel * far * (1 + 1j * swerve * (1 - far))
        # A die ends by toppling onto its face, so it is still turning when it has all but stopped.
        rolled = far * abs(travel) / edge + 1.5 * left
        rotation = turn(*(axis * -rolled)) @ turn(0, 0, twist * far) @ rest.rotation
        if spin:
            to_go = length + spin - seconds
            leaning = turn(ON_A_CORNER * min(to_go / 0.15, 1), 0, 0)
            rotation = turn(0, 0, 9 * to_go + 3 * to_go**2) @ leaning @ rotation
        return Attitude(
            place, rotation, cube.height + 3 * far * abs(math.sin(left * bounces * math.pi)), left
        )

    return Path(delay, delay + length + spin, move)


def slide(cube: Cube, push: complex, rng: np.random.Generator) -> Path:
    """Move the die by `push`, on the same face."""
    length, twist = rng.uniform(0.15, 0.3), rng.uniform(-0.3, 0.3)
    cube.place, cube.angle = cube.place + push, cube.angle + twist
    rest = cube.at_rest()

    def move(seconds: float) -> Attitude:
        far = (1 - seconds / length) ** 2
        return Attitude(rest.place - push * far, turn(0, 0, -twist * far) @ rest.rotation, cube.height)

    return Path(0, length, move)


def separate(
    flying: Sequence[tuple[Cube, Attitude]], lying: Sequence[Cube], edge: float
) -> list[tuple[Cube, Attitude]]:
    """Make dice in flight glance off the others instead of passing through them."""
    places = {cube: cube.place for cube in lying} | {cube: attitude.place for cube, attitude in flying}
    for _ in range(3):
        for cube, attitude in flying:
            for other, place in places.items():
                gap = places[cube] - place
                if other is not cube and 0 < abs(gap) < 1.3 * edge:
                    places[cube] += gap * (1.3 * edge / abs(gap) - 1) * min(3 * attitude.speed, 0.7)
    return [(cube, replace(attitude, place=places[cube])) for cube, attitude in flying]
