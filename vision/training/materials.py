"""Random dice: their shapes, markings, colours and materials."""

import colorsys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from vision.render.markings import plain_typeface
from vision.render.styles import Colour, Light, Style, Typeface
from vision.training.typefaces import families, logos

T = TypeVar("T")

MATERIALS = {
    "plain": 8,
    "marbled": 4,
    "speckled": 2.5,
    "clear": 7,
    "metal": 2,
    "clear marbled": 1,
    "blended": 1.5,
    "panel": 0.7,
    "framed": 0.6,
}
HELD_OUT_MATERIALS = {
    "marbled metal": 1.0,
    "clear speckled": 1.0,
    "marbled speckled": 1.0,
    "speckled metal": 1.0,
}


def pick(rng: Generator, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def weighted(rng: Generator, weights: Mapping[T, float]) -> T:
    bounds = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(bounds, rng.uniform(0, bounds[-1])))]


def any_colour(rng: Generator) -> Colour:
    saturation, value = pick(
        rng,
        [
            ((0, 0.22), (0.75, 1)),
            ((0, 0.35), (0.05, 0.28)),
            ((0.6, 1), (0.5, 1)),
            ((0.5, 1), (0.2, 0.7)),
            ((0, 1), (0.2, 1)),
        ],
    )
    return _from_hsv(rng.random(), rng.uniform(*saturation), rng.uniform(*value))


def shade_of(rng: Generator, colour: Colour, spread: float) -> Colour:
    blue, green, red = np.clip(np.add(colour, rng.normal(0, spread) + rng.normal(0, spread / 4, 3)), 0, 255)
    return float(blue), float(green), float(red)


def any_typeface(rng: Generator, held_out: bool = False) -> Typeface:
    if not held_out and rng.random() < 0.03:
        return plain_typeface
    return pick(rng, pick(rng, families(held_out=held_out)))


def any_light(rng: Generator) -> Light:
    x, y = rng.normal(0, pick(rng, (0.25, 0.6, 1.0)), 2)
    mirrored = rng.uniform(0.3, 1) * (rng.random() < 0.4)
    return Light((x, y, -1), rng.uniform(0.3, 0.9), rng.uniform(0.05, 0.8), rng.uniform(0.02, 0.2), mirrored)


def any_style(rng: Generator, sides: int = 6, held_out: bool = False, body: Colour | None = None) -> Style:
    numerals = sides != 6 or rng.random() < 0.5
    radius = rng.uniform(0.06, 0.122)
    spread = rng.triangular(closest := max(0.165, radius * 2.05), closest, min(0.33, 0.43 - radius))
    cube_ball = 0.9 if rng.random() < (0.75 if numerals else 0.35) else rng.uniform(0.64, 0.77)
    body = body or (shade_of(rng, (205, 220, 228), 20) if rng.random() < 0.1 else any_colour(rng))
    style = Style(
        body=body,
        ink=_ink_for(rng, body),
        sides=sides,
        bevel=rng.uniform(0.02, 0.17 if sides == 6 and not numerals else 0.1 if sides == 6 else 0.07),
        ball=max(cube_ball, float(np.hypot(0.5, spread * 1.414 + radius))) if sides == 6 else 1,
        typeface=any_typeface(rng, held_out) if numerals else None,
        numeral_height=rng.uniform(0.4, 0.75),
        numeral_width=rng.uniform(0.8, 1.2),
        numeral_angle=45 if sides == 6 and rng.random() < 0.08 else 0,
        six_mark=pick(rng, ("bar", "dot", "")),
        pip_radius=radius,
        pip_spread=spread,
        six_squeeze=rng.uniform(0.75, 1) if rng.random() < 0.3 else 1,
        one_scale=rng.uniform(1.1, 2.3) if rng.random() < 0.3 else 1,
        straight_two=rng.random() < 0.08,
        pip_hole=rng.uniform(0.3, 0.6) if rng.random() < 0.03 else 0,
        pip_symbol=pick(rng, logos()) if not held_out and rng.random() < 0.025 else None,
        accent=(30, 25, rng.uniform(150, 230))
        if not numerals and min(body) > 160 and rng.random() < 0.3
        else None,
        depth=rng.uniform(0, 1.6),
        lip=rng.uniform(0, 1) * (rng.random() < 0.35),
        gloss=rng.uniform(0, 0.9) ** 1.5,
        ripple=rng.uniform(0.02, 0.16) * (rng.random() < 0.5),
        seed=int(rng.integers(2**31)),
    )
    material = weighted(rng, HELD_OUT_MATERIALS if held_out else MATERIALS)
    return _made_of(rng, style, "framed" if sides != 6 and rng.random() < 0.15 else material)


def _made_of(rng: Generator, style: Style, material: str) -> Style:
    vein = any_colour(rng) if rng.random() < 0.45 else shade_of(rng, style.body, 70)
    # Veins may come near the ink's colour, but a die that nobody can read is not sold.
    strength = rng.uniform(0.35, 1) * min(1, 0.5 + _contrast(vein, style.ink) / 160)
    framed = material == "framed"
    return replace(
        style,
        vein=vein,
        marbling=strength * ("marbled" in material),
        blend=float(material == "blended" and _contrast(vein, style.ink) > 40),
        speckle=strength * 0.85 * ("speckled" in material),
        clarity=rng.uniform(0.4, 1) * ("clear" in material),
        metal=rng.uniform(0.4, 1) * ("metal" in material),
        panel=rng.uniform(0.42, 0.5) * (material == "panel" and _contrast(vein, style.ink) > 50),
        trim=rng.uniform(0.03, 0.08) * framed,
        filigree=rng.uniform(0.04, 0.12) * (framed and style.typeface is not None and rng.random() < 0.6),
    )


def _ink_for(rng: Generator, body: Colour) -> Colour:
    least = 80 if rng.random() < 0.8 else 40
    while True:
        white = _from_hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.78, 1))
        black = _from_hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.02, 0.2))
        gold = _from_hsv(rng.uniform(0.09, 0.15), rng.uniform(0.4, 0.9), rng.uniform(0.6, 0.95))
        red = _from_hsv(0, rng.uniform(0.7, 0.9), rng.uniform(0.45, 0.85))
        ink = pick(rng, (white, white, white, black, black, gold, red, any_colour(rng)))
        if _contrast(ink, body) > least:
            return ink


def _contrast(a: Colour, b: Colour) -> float:
    difference = np.subtract(a, b)
    return float(abs(difference @ (0.11, 0.59, 0.3)) + 0.2 * np.ptp(difference))


def _from_hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue, saturation, value)
    return blue * 255, green * 255, red * 255
