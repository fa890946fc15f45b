"""Random tables: cloth, wood, print and the clutter on them, much of it meant to look a little like dice."""

import itertools
import string
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from numpy.random import Generator

from vision.frame import Pixels
from vision.render.noise import noise_field
from vision.render.styles import Colour
from vision.training.clutter import any_view, draw_cut_out
from vision.training.materials import any_colour, any_typeface, pick, shade_of, weighted
from vision.training.typefaces import logos

Mix = npt.NDArray[np.floating[Any]]  # how much of a second colour shows at each pixel


def any_surface(rng: Generator, side: int, size: float, backdrops: Sequence[Pixels], plain: bool) -> Pixels:
    """`size` is a die's edge in pixels. A plain surface is a tray's: no print and no clutter."""
    shape = (side, side)
    if not plain and rng.random() < 0.3:
        surface = any_view(rng, side) if rng.random() < 0.55 else _page(rng, side, size)
    elif backdrops and rng.random() < 0.2:
        photo = cv2.resize(pick(rng, backdrops), shape)
        surface = np.ascontiguousarray(np.rot90(photo, int(rng.integers(4)))[..., rng.permutation(3)])
    else:
        patterns = (
            {_felt: 4, _wood: 2}
            if plain
            else {_felt: 3, _wood: 3, _stone: 1.5, _cloth: 2, _motifs: 2.5, _lace: 1.5}
        )
        pattern = weighted(rng, patterns)
        base = (
            shade_of(rng, (70, 115, 165), 45) if pattern is _wood and rng.random() < 0.7 else any_colour(rng)
        )
        other = (
            shade_of(rng, base, 45) if pattern in (_felt, _wood) or rng.random() < 0.4 else any_colour(rng)
        )
        mix = np.clip(pattern(rng, shape, size), 0, 1) + rng.uniform(0, 0.3) * noise_field(
            rng, shape, rng.uniform(0.7, 2), -0.5
        )
        surface = cv2.merge(
            [np.clip(a + (b - a) * mix, 0, 255).astype(np.uint8) for a, b in zip(base, other, strict=True)]
        )
    if not plain and rng.random() < 0.25:
        _litter(rng, surface, size, backdrops)
    for _ in range(0 if plain else pick(rng, (0, 0, 0, 3, 8))):
        x, y = rng.uniform(0, side, 2)
        draw_cut_out(rng, surface, x, y, size * rng.uniform(1, 5))
    dust = any_colour(rng)
    for centre in rng.uniform(0, side, (pick(rng, (0, 0, 5, 30)), 2)):
        _disc(surface, centre, size * rng.uniform(0.01, 0.09), dust)
    for _ in range(pick(rng, (0, 0, 1, 2))):
        _rim(rng, surface, size)
    for _ in range(0 if plain else pick(rng, (0, 0, 2, 8, 40))):
        _scrawl(rng, surface, size)
    return surface


def draw_trinket(rng: Generator, picture: Pixels, x: float, y: float, size: float) -> None:
    """A screw, button, counter, brick or printed sign of about a die's size."""
    paint, detail, centre = any_colour(rng), any_colour(rng), np.array([x, y])
    radius = size * rng.uniform(0.15, 0.8)
    kind = pick(rng, ("spot", "screw", "rings", "button", "counter", "brick", "sign", "blank"))
    if kind == "sign":
        _print(picture, _any_glyph(rng), x, y, radius * 2, rng.uniform(0, 360), paint)
        return
    if kind in ("brick", "blank"):
        studs = (
            pick(rng, ((1, 4), (2, 4), (3, 3), (4, 4), (2, 5))) if kind == "brick" else rng.uniform(1.2, 4, 2)
        )
        pitch, degrees = size * rng.uniform(0.3, 0.5), rng.uniform(0, 180)
        box = cv2.boxPoints(((x, y), (studs[0] * pitch, studs[1] * pitch), degrees))
        cv2.fillConvexPoly(picture, (box + 2).astype(np.int32), shade_of(rng, paint, 60), cv2.LINE_AA)
        cv2.fillConvexPoly(picture, box.astype(np.int32), paint, cv2.LINE_AA)
        stud = shade_of(rng, paint, 50)
        for row, column in np.ndindex(*studs) if kind == "brick" else ():
            offset = complex(row - (studs[0] - 1) / 2, column - (studs[1] - 1) / 2) * np.exp(
                1j * np.radians(degrees)
            )
            _disc(picture, centre + pitch * np.array([offset.real, offset.imag]), pitch * 0.3, stud)
        return
    _disc(picture, centre + rng.normal(0, 1.5, 2), radius * 1.06, shade_of(rng, (50, 50, 50), 40))
    _disc(picture, centre, radius, paint)
    if kind == "screw":
        _print(picture, any_typeface(rng)(pick(rng, "+x-*o")), x, y, radius * 1.2, rng.uniform(0, 90), detail)
    elif kind == "counter":
        _print(picture, _any_glyph(rng), x, y, radius * 1.2, rng.uniform(0, 360), detail)
    elif kind == "rings":
        for share in sorted(rng.uniform(0.35, 0.95, 3), reverse=True):
            _disc(picture, centre, radius * share, shade_of(rng, paint, 60))
    elif kind == "button":
        _disc(picture, centre, radius * 0.8, shade_of(rng, paint, 30))
        for angle in rng.uniform(0, 3) + np.linspace(0, 2 * np.pi, pick(rng, (2, 4)), endpoint=False):
            _disc(
                picture,
                centre + radius * 0.25 * np.array([np.cos(angle), np.sin(angle)]),
                radius * 0.09,
                detail,
            )


def _page(rng: Generator, side: int, size: float) -> Pixels:
    """A character sheet, a chart or a board: ruled boxes with writing in them."""
    paper, ink = shade_of(rng, (215, 220, 225), 25), shade_of(rng, (45, 45, 45), 25)
    page = np.full((side, side, 3), paper, np.uint8)
    height, width = (int(size * rng.uniform(0.6, 2.2)) for _ in range(2))
    tints = [paper, *(shade_of(rng, any_colour(rng), 30) for _ in range(pick(rng, (0, 1, 4))))]
    rule, font, letters = pick(rng, (0, 1, 1, 2, 3)), int(rng.integers(5)), pick(rng, (2, 3, 8))
    for top, left in itertools.product(range(0, side, height), range(0, side, width)):
        corners = (left, top), (left + width, top + height)
        cv2.rectangle(page, *corners, pick(rng, tints), -1)
        if rule:
            cv2.rectangle(page, *corners, ink, rule)
        lines = int(rng.integers(4))
        for line in range(lines):
            text, tall = _words(rng, letters), height / (lines + 1)
            start = left + int(width * rng.uniform(0.05, 0.3)), top + int(tall * (line + 1.3))
            cv2.putText(page, text, start, font, tall * rng.uniform(0.02, 0.04), ink, 1, cv2.LINE_AA)
    placing = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), rng.uniform(1, 1.5))
    return cv2.warpAffine(page, placing, (side, side), borderMode=cv2.BORDER_WRAP)


def _words(rng: Generator, length: int) -> str:
    return "".join(rng.choice(list(string.ascii_letters + string.digits * 4 + "()/.    "), length))


def _felt(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    return 0.5 + rng.uniform(0, 0.25) * noise_field(rng, shape, rng.uniform(1, 8), pick(rng, (-1, -2)))


def _wood(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    grain = noise_field(rng, shape, rng.uniform(0.6, 3), pick(rng, (-1, -1.5, -2)), rng.uniform(5, 30))
    rings: Mix = np.sin(grain * rng.uniform(0.5, 5))
    return 0.5 + 0.5 * rings


def _stone(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    field = noise_field(rng, shape, rng.uniform(0.7, 5), pick(rng, (-0.5, -1.5, -2.5)))
    veins: Mix = np.sin(field * rng.uniform(0.5, 4) + rng.uniform(0, 6))
    return veins * rng.uniform(0.5, 4)


def _cloth(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    """Stripes, checks, weave, lace and polka dots."""
    y, x = np.indices(shape, np.float32)
    angle, frequency = rng.uniform(0, np.pi), 2 * np.pi / (size * float(np.exp(rng.uniform(-2.2, 0.9))))
    crease = noise_field(rng, shape, 8, -2.5) * rng.uniform(0, 1)
    cos, sin = float(np.cos(angle)) * frequency, float(np.sin(angle)) * frequency
    warp, weft = np.sin(x * cos + y * sin + crease), np.sin(y * cos - x * sin + crease)
    weave = pick(rng, (warp, warp * weft, warp + weft - 1, np.maximum(warp, weft) - 0.7))
    return np.asarray(weave * rng.uniform(1, 8) + 0.5, np.float32)


def _lace(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    """Rows of holes that open and close in patches, and so fall into groups like pips."""
    patches = noise_field(rng, shape, rng.uniform(1, 4), -2)
    return _cloth(rng, shape, size * 0.4) + patches * rng.uniform(1, 4) - rng.uniform(0, 4)


def _litter(rng: Generator, picture: Pixels, size: float, backdrops: Sequence[Pixels]) -> None:
    """Overlapping scraps of photos, each with its shadow: the corners and edges of a real room."""
    for _ in range(rng.integers(4, 30)):
        scrap = (
            rng.uniform(0, len(picture), 2).tolist(),
            (np.exp(rng.uniform(-1.3, 1.5, 2)) * size).tolist(),
            rng.uniform(0, 180),
        )
        mask = np.zeros(picture.shape[:2], np.uint8)
        if rng.random() < 0.5:
            cv2.ellipse(mask, scrap, (255,), -1)
        else:
            cv2.fillConvexPoly(
                mask, (cv2.boxPoints(scrap) + rng.normal(0, size * 0.15, (4, 2))).astype(np.int32), (255,)
            )
        cv2.subtract(picture, np.full(4, 35.0), picture, np.roll(mask, 4, axis=0))
        photo = cv2.resize(pick(rng, backdrops), picture.shape[1::-1]) if backdrops else picture[::-1].copy()
        cv2.add(photo, (*rng.normal(-10, 50, 3).tolist(), 0), picture, mask)


def _motifs(rng: Generator, shape: tuple[int, int], size: float) -> Mix:
    pitch = max(8, int(size * rng.uniform(0.3, 2)))
    tile = np.zeros((pitch, pitch, 3), np.uint8)
    if rng.random() < 0.5:
        _print(tile, _any_glyph(rng), pitch / 2, pitch / 2, pitch * rng.uniform(0.4, 0.9), 0, (255, 255, 255))
    else:
        tile = np.zeros((pitch * 3, pitch * 3, 3), np.uint8)
        for _ in range(rng.integers(2, 9)):  # rows of stitches
            start, step = rng.uniform(0, pitch * 3, 2), rng.permutation([size * rng.uniform(0.15, 0.4), 0])
            stitch, thickness = step[::-1] * rng.uniform(0, 3), int(size * rng.uniform(0.04, 0.16))
            for first in start + step * np.arange(-3, rng.integers(0, 9))[:, None]:
                cv2.polylines(tile, [np.array([first, first + stitch], np.int32)], False, (255,), thickness)
    placing = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1)
    return cv2.warpAffine(tile[..., 0], placing, shape, borderMode=cv2.BORDER_WRAP).astype(np.float32) / 255


def _rim(rng: Generator, picture: Pixels, size: float) -> None:
    """The wall of a dish or of a box."""
    side, colour = len(picture), any_colour(rng)
    x, y = rng.uniform(0, side, 2)
    width, height = rng.uniform(0.6, 2, 2) * side
    outline = cv2.boxPoints(((x, y), (width, height), rng.uniform(0, 90)))
    if rng.random() < 0.5:
        outline = np.array(
            cv2.ellipse2Poly((int(x), int(y)), (int(width / 2), int(width / 2.2)), 0, 0, 360, 4)
        )
    for thickness in sorted(rng.uniform(0.03, 1.5, 3) * size, reverse=True):
        cv2.polylines(
            picture,
            [outline.astype(np.int32)],
            True,
            shade_of(rng, colour, 40),
            int(thickness) + 1,
            cv2.LINE_AA,
        )


def _scrawl(rng: Generator, picture: Pixels, size: float) -> None:
    x, y = rng.uniform(0, len(picture), 2)
    colour, kind = any_colour(rng), rng.integers(5)
    points = (rng.normal(0, size * rng.uniform(0.2, 1.5), (rng.integers(3, 7), 2)) + np.array([x, y])).astype(
        np.int32
    )
    if kind == 0:
        cv2.fillPoly(picture, [points], colour, cv2.LINE_AA)
    elif kind == 1:
        cv2.polylines(picture, [points], False, colour, int(rng.integers(1, 6)), cv2.LINE_AA)
    elif kind == 2:
        radius = size * rng.uniform(0.04, 0.2)
        for point in points:
            _disc(picture, point, radius, colour)
    elif kind == 3:
        words = np.zeros((40, 200), np.uint8)
        cv2.putText(words, _words(rng, 10), (2, 30), int(rng.integers(5)), 1, (255,), 2, cv2.LINE_AA)
        _print(picture, words, x, y, size * rng.uniform(1.5, 5), rng.uniform(0, 360), colour)
    else:
        _print(picture, _any_glyph(rng), x, y, size * rng.uniform(0.4, 3), rng.uniform(0, 360), colour)


def _any_glyph(rng: Generator) -> Pixels:
    font, text = pick(rng, logos()) if rng.random() < 0.7 else (any_typeface(rng), str(rng.integers(10)))
    return font(text)


def _disc(picture: Pixels, centre: Pixels, radius: float, colour: Colour) -> None:
    cv2.circle(
        picture, (int(centre[0] * 16), int(centre[1] * 16)), int(radius * 16), colour, -1, cv2.LINE_AA, 4
    )


def _print(
    picture: Pixels, glyph: Pixels, x: float, y: float, extent: float, degrees: float, colour: Colour
) -> None:
    left, top = max(0, int(x - extent * 0.75)), max(0, int(y - extent * 0.75))
    window = picture[top : max(0, int(y + extent * 0.75)), left : max(0, int(x + extent * 0.75))]
    if window.size and glyph.size:
        height, width = glyph.shape
        placing = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, extent / max(height, width))
        placing[:, 2] += x - left - width / 2, y - top - height / 2
        cover = cv2.warpAffine(glyph, placing, window.shape[1::-1])[..., None] / np.float32(255)
        window[:] = window + (np.array(colour, np.float32) - window) * cover
