"""The whole tower: every piece in its place, and the order in which they go together."""

from dataclasses import dataclass
from functools import cache

from manifold3d import Manifold

from hardware import fittings, mounts
from hardware.boards import MODULE_3, PI_4, Camera, Pi
from hardware.parts import foot, head, shaft
from hardware.screws import screws
from hardware.solids import Vector
from hardware.tower import Tower

AS_IT_STANDS, UPSIDE_DOWN, FACE_UP, BACK_UP, SIDE_UP = (
    (0, 0, 0),
    (180, 0, 0),
    (-90, 0, 0),
    (90, 0, 0),
    (0, -90, 0),
)
LED_COLOURS = ("red", "amber", "green", "gold", "blue")

# What each step of the guide adds.
STEPS = (
    ("shaft", "deck", "button"),
    ("front-panel", "side-panel", "other-side-panel", "back-panel", "gallery"),
    ("camera", "shade", "lamp-plate", "fascia", *LED_COLOURS, "ribbon", "wires"),
    ("base", "felt", "railing"),
    ("drawer", "pi", "breadboard", "plugs"),
    ("crown",),
)


@dataclass(frozen=True)
class Piece:
    name: str
    solid: Manifold
    colour: str


@dataclass(frozen=True)
class Part(Piece):
    """A piece that is printed."""

    turn: Vector = AS_IT_STANDS
    copies: int = 1

    def on_bed(self) -> Manifold:
        turned = self.solid.rotate(self.turn)
        x, y, z, *_ = turned.bounding_box()
        return turned.translate((-x, -y, -z))


@cache
def parts(t: Tower) -> tuple[Part, ...]:
    return (
        Part("base", foot.base(t), "dark"),
        Part("railing", foot.railing(t), "brass"),
        Part("deck", foot.deck(t), "dark"),
        Part("drawer", foot.drawer(t), "brass"),
        Part("shaft", shaft.shaft(t), "dark", UPSIDE_DOWN),
        Part("front-panel", shaft.front_panel(t), "brass", FACE_UP),
        Part("side-panel", shaft.side_panel(t), "brass", SIDE_UP, copies=2),
        Part("back-panel", shaft.back_panel(t), "brass", BACK_UP),
        Part("gallery", head.gallery(t), "dark"),
        Part("fascia", head.fascia(t), "brass", FACE_UP),
        Part("shade", head.shade(t), "white"),
        Part("lamp-plate", head.lamp_plate(t), "white"),
        Part("crown", head.crown(t), "brass"),
    )


def printed(t: Tower) -> list[Piece]:
    twin = next(part for part in parts(t) if part.copies == 2)
    return [*parts(t), Piece("other-side-panel", twin.solid.mirror((1, 0, 0)), twin.colour)]


def bought(t: Tower, pi: Pi = PI_4, camera: Camera = MODULE_3) -> list[Piece]:
    return [
        Piece("felt", fittings.felt(t), "felt"),
        Piece("pi", fittings.pi_board(t, pi), "board"),
        Piece("plugs", fittings.pi_plugs(t, pi), "black"),
        Piece("breadboard", fittings.breadboard(t), "white"),
        Piece("camera", fittings.camera_board(t, camera), "board"),
        Piece("button", fittings.button(t), "steel"),
        Piece("ribbon", fittings.ribbon(t, pi), "white"),
        Piece("wires", fittings.wires(t), "wire"),
        *(
            Piece(name, fittings.led(place), name)
            for name, place in zip(LED_COLOURS, mounts.leds(t), strict=True)
        ),
    ]


def screwed(t: Tower) -> list[Piece]:
    return [Piece("screw", screw.shank() + screw.head(), "steel") for screw in screws(t)]


def step_of(name: str) -> int:
    return next(index for index, names in enumerate(STEPS) if name in names)
