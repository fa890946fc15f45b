"""The tower's dimensions, in millimetres.

The origin is on the table under the middle of the tray. Seen by the players, x runs to the right, y away
from them and z up.
"""

import math
from dataclasses import dataclass

from hardware.solids import Point

WALL = 3.0
TRAY_WALL = 4.0
FELT = 1.0
FLOOR = WALL + FELT  # where dice lie
BAY_TOP = 44.0
DECK_TOP = BAY_TOP + WALL
GALLERY_HEIGHT = 32.0
TURRET_BORE = 10.5  # half its width: a 16 mm ribbon can turn inside
TURRET = 13.0
SMALLEST_DIE = 12.0
LARGEST_DIE = 20.0


@dataclass(frozen=True)
class Tower:
    tray_width: float = 150.0
    tray_depth: float = 96.0
    tray_wall: float = 20.0
    railing: float = 60.0
    apron: float = 38.0  # from the tray back to the shaft; the lamp hangs over it
    lip: float = 16.0  # the height at which dice leave the ramp
    ramp_degrees: float = 35.0
    chute_width: float = 66.0
    chute_depth: float = 68.0
    throat: float = 44.0  # the hopper's narrowest, front to back
    hopper_setback: float = 11.0  # behind the shaft, so that no die can fall straight past both baffles
    baffle_reach: float = 24.0
    baffle_pitch: float = 42.0
    portal_height: float = 104.0
    shaft_top: float = 190.0
    hopper_height: float = 44.0
    camera_inset: float = 8.0  # how far the lens is in front of the tray's back wall
    clearance: float = 0.3  # between printed parts that slide together
    pilot: float = 0.85  # a pilot hole's diameter, as a share of its screw's

    @property
    def tray_back(self) -> float:
        return self.tray_depth / 2

    @property
    def tray_shoulder(self) -> float:
        return self.tray_back - 24

    @property
    def tray_outline(self) -> list[Point]:
        """An octagon, anticlockwise from the lip's left end. Cut corners keep dice out of the shadows."""
        x, y = self.tray_width / 2, self.tray_back
        right = [(x - 20, -y), (x, 20 - y), (x, self.tray_shoulder), (self.side, y)]
        return [(-x, y) for x, y in reversed(right)] + right

    @property
    def base_side(self) -> float:
        return self.tray_width / 2 + TRAY_WALL

    @property
    def base_back(self) -> float:
        return self.back + 7

    @property
    def side(self) -> float:
        """The chute's inner faces are at `side` either way, at `front` and at `back`."""
        return self.chute_width / 2

    @property
    def facade(self) -> float:
        return self.tray_back + self.apron

    @property
    def front(self) -> float:
        return self.facade + WALL

    @property
    def back(self) -> float:
        return self.front + self.chute_depth

    @property
    def throat_back(self) -> float:
        return self.back + self.hopper_setback

    @property
    def turret(self) -> Point:
        """The right-hand one, which carries the ribbon. Its twin carries the wires."""
        return self.side + 2 + TURRET, self.front + 9

    @property
    def portal_spring(self) -> float:
        return self.portal_height - 18

    @property
    def gallery_top(self) -> float:
        return self.shaft_top + GALLERY_HEIGHT

    @property
    def gallery_front(self) -> float:
        return self.camera_y - 27

    @property
    def hopper_top(self) -> float:
        return self.gallery_top + self.hopper_height

    @property
    def camera_y(self) -> float:
        return self.tray_back - self.camera_inset

    @property
    def camera_tilt(self) -> float:
        """Degrees from straight down, so that the tray's front and back are equally far off the axis."""
        height = self.shaft_top - FLOOR - LARGEST_DIE
        edges = (self.camera_y + self.tray_back, self.camera_y - self.tray_back)
        return sum(math.degrees(math.atan2(edge, height)) for edge in edges) / 2

    @property
    def lamp(self) -> tuple[float, float, float]:
        """The glowing face under the gallery: half its width, its front and its back."""
        return 28.0, self.facade - 21, self.facade - 4

    def ramp(self, y: float) -> float:
        return self.lip + (y - self.tray_back) * math.tan(math.radians(self.ramp_degrees))
