"""What a die is made of, and the light that it lies in."""

from collections.abc import Callable
from dataclasses import dataclass

from vision.frame import Pixels

Colour = tuple[float, float, float]

# Gives a text as a white-on-black mask, cropped to its ink.
Typeface = Callable[[str], Pixels]


@dataclass(frozen=True)
class Style:
    """Lengths are fractions of the die's edge; strengths run from 0 to 1."""

    body: Colour = (225, 235, 240)
    ink: Colour = (25, 25, 25)
    sides: int = 6
    bevel: float = 0.08
    ball: float = 0.8  # corners are ground down to a ball of this radius; from 0.87 a d6 keeps them

    typeface: Typeface | None = None  # numerals in place of pips
    numeral_height: float = 0.55
    numeral_width: float = 1.0  # against the typeface's own
    numeral_angle: float = 0.0  # degrees
    six_mark: str = "bar"  # "bar", "dot" or ""
    logo: tuple[int, Typeface, str] | None = None  # a value, and the symbol that stands in its place

    pip_radius: float = 0.09
    pip_spread: float = 0.25
    six_squeeze: float = 1.0  # how much closer the two rows of a six stand
    one_scale: float = 1.0
    straight_two: bool = False
    pip_hole: float = 0.0  # pips are rings, with a hole of this share of their radius
    pip_symbol: tuple[Typeface, str] | None = None  # stands for each pip from two to six
    accent: Colour | None = None  # the ink of the one and the four
    depth: float = 0.5  # of the engraving
    lip: float = 0.0  # how far its rim is rounded over, to catch the light

    vein: Colour = (255, 255, 255)  # the second material, mixed in by the next four
    marbling: float = 0.0
    blend: float = 0.0  # two plastics poured side by side
    speckle: float = 0.0
    panel: float = 0.0  # the radius of a disc behind the markings
    trim: float = 0.0  # the width of an inked frame round each face
    filigree: float = 0.0  # the width of an inked ornament inside that frame

    gloss: float = 0.4
    ripple: float = 0.0  # how far the faces are from flat, which bends reflections
    metal: float = 0.0
    clarity: float = 0.0
    seed: int = 0  # places the veins and speckles


@dataclass(frozen=True)
class Light:
    towards: tuple[float, float, float] = (-0.4, -0.5, -1.0)  # the lamp, in the camera's axes
    ambient: float = 0.55
    shadow: float = 0.4
    softness: float = 0.1  # of shadows, in die edges
    mirrored: float = 0.0  # the strength of the lamp's own sharp reflection in a glossy die
    glare: float = 0.0  # the strength of a reflected streak across the die


IVORY = Style()
BLACK = Style(body=(32, 30, 30), ink=(235, 235, 235))
RED = Style(body=(35, 30, 175), ink=(240, 240, 240))
BLUE = Style(body=(165, 75, 30), ink=(240, 240, 240))
GREEN = Style(body=(60, 125, 25), ink=(240, 240, 240))
GOLD = Style(body=(50, 170, 220), ink=(20, 20, 25), metal=0.3)
LAMP = Light()
