"""Where every screw goes. The parts take their holes from here."""

from dataclasses import dataclass

import numpy as np
from manifold3d import Manifold

from hardware import mounts
from hardware.boards import CAMERA_HOLES, CAMERA_THICKNESS, PI_4, PI_THICKNESS, Pi
from hardware.solids import Array, Point, Vector, rod, union
from hardware.tower import BAY_TOP, DECK_TOP, WALL, Tower

UP, DOWN, BACKWARD, FORWARD = (0, 0, 1), (0, 0, -1), (0, 1, 0), (0, -1, 0)
PLAY = 0.2


@dataclass(frozen=True)
class Screw:
    through: str
    into: str
    seat: Vector  # under the middle of the head
    direction: Vector
    diameter: float = 3
    length: float = 10

    @property
    def name(self) -> str:
        return f"M{self.diameter:g}×{self.length:g}"

    def at(self, depth: float) -> Array:
        return np.array(np.multiply(self.direction, depth) + self.seat)

    def shank(self) -> Manifold:
        return rod(self.seat, self.at(self.length), self.diameter / 2)

    def head(self, height: float = 2.4) -> Manifold:
        return rod(self.at(-height), self.seat, self.diameter * 0.93)


def _either_side(through: str, into: str, seats: list[Vector], direction: Vector) -> list[Screw]:
    return [Screw(through, into, (side * x, y, z), direction) for x, y, z in seats for side in (-1, 1)]


def shaft_posts(t: Tower) -> list[Point]:
    return [(t.side + 6, t.facade - 4), (t.side + 7.5, t.back + 1)]


def deck_posts(t: Tower) -> list[Point]:
    return [(t.base_side - 5.5, t.turret[1]), (t.base_side - 5.5, t.base_back - 5.5)]


def railing_posts(t: Tower) -> list[Point]:
    """Just outside the tray's cut front corner, and its side."""
    (near, front), (side, back) = t.tray_outline[4:6]
    return [((near + side) / 2 + 5, (front + back) / 2 - 5), (side + 7.1, t.tray_shoulder - 15.5)]


def crown_posts(t: Tower) -> list[Point]:
    return [(t.side + 5, t.camera_y + 14), (t.side + 17, t.turret[1] + 24)]


def lamp_post(t: Tower) -> Point:
    return 20, t.lamp[1] - 6.5


def pi_screws(t: Tower, pi: Pi) -> list[Screw]:
    seats = (mounts.on_pi(t, pi, (x, y, PI_THICKNESS)) for x, y in pi.holes)
    return [Screw("pi", "drawer", seat, DOWN, 2.5, 6) for seat in seats]


def screws(t: Tower, pi: Pi = PI_4) -> list[Screw]:
    camera_seats = (mounts.on_camera(t, (x, y, CAMERA_THICKNESS)) for x, y in CAMERA_HOLES)
    lamp_seat = (*lamp_post(t), t.shaft_top + mounts.LAMP_HEIGHT + 2)
    fascia_seat = (20, t.gallery_front - WALL, t.shaft_top + 7)
    return [
        *_either_side("deck", "shaft", [(*post, BAY_TOP) for post in shaft_posts(t)], UP),
        *_either_side("gallery", "shaft", [(*post, t.shaft_top + WALL) for post in shaft_posts(t)], DOWN),
        *(Screw("camera", "gallery", seat, mounts.camera_axis(t), 2, 6) for seat in camera_seats),
        *_either_side("lamp-plate", "gallery", [lamp_seat], DOWN),
        *_either_side("fascia", "gallery", [fascia_seat], BACKWARD),
        *_either_side("deck", "base", [(*post, DECK_TOP) for post in deck_posts(t)], DOWN),
        *_either_side("railing", "base", [(*post, t.tray_wall + WALL) for post in railing_posts(t)], DOWN),
        *pi_screws(t, pi),
        *_either_side("drawer", "base", [(deck_posts(t)[1][0], t.base_back + WALL, 20)], FORWARD),
        *_either_side("crown", "gallery", [(*post, t.gallery_top + WALL) for post in crown_posts(t)], DOWN),
    ]


def holes(t: Tower, part: str, fitted: list[Screw] | None = None) -> Manifold:
    """Screws pass freely through one part, and cut their own thread in the other."""
    fitted = fitted or screws(t)
    free = (rod(s.at(-0.1), s.at(s.length), s.diameter / 2 + PLAY) for s in fitted if s.through == part)
    pilots = (rod(s.seat, s.at(s.length + 1), s.diameter / 2 * t.pilot) for s in fitted if s.into == part)
    return union([*free, *pilots])
