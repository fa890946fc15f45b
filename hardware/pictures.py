"""The manual's pictures."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hardware import assembly, mounts, readback, simulation
from hardware.assembly import STEPS, Piece, step_of
from hardware.boards import MODULE_3, PI_4
from hardware.optics import View, camera_view, view_of
from hardware.rendering import Light, render
from hardware.screws import screws
from hardware.solids import Vector, box, rod, union
from hardware.tower import FLOOR, Tower

PAPER, NIGHT, INK = (246, 242, 233), (24, 20, 19), (40, 34, 30)
OVERSAMPLE = 2
Labels = Mapping[
    str, tuple[Vector, tuple[int, int]]
]  # what is pointed at, and how far off the text is in pixels


def write_pictures(t: Tower, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pool = simulation.throw(t, 5, 16, np.random.default_rng(3))
    everything = [*assembly.printed(t), *assembly.bought(t)]
    pictures = {
        "tower": _portrait(t, [*everything, *readback.dice_pieces(pool, 0)]),
        "section": _section(t, [*everything, *readback.dice_pieces(pool, 0)]),
        "parts": _parts(t),
        "camera-view": Image.fromarray(readback.photograph(t, MODULE_3, pool, 0)[..., ::-1]).reduce(3),
        "camera-arm": _camera_arm(t, readback.dice_pieces(pool, 0)),
        **{f"step-{index + 1}": _step(t, everything, index) for index in range(len(STEPS))},
    }
    for name, picture in pictures.items():
        picture.save(folder / f"{name}.jpg", quality=85, optimize=True)


def _draw(
    pieces: Sequence[Piece],
    view: View,
    ground: tuple[int, int, int] = PAPER,
    lights: Sequence[Light] = (),
    ambient: float = 0.42,
) -> Image.Image:
    """Shaded, with the creases darkened so that carving shows on dark parts."""
    target = view.eye - view.axes[2] * 1100
    key = Light(
        view.eye - 600 * view.axes[0] + (0, 0, 700),
        target,
        (ambient * 1.5, ambient * 1.42, ambient * 1.3),
        17,
    )
    colours, depth = render(pieces, view, [key, *lights], ambient, OVERSAMPLE)
    solid = np.isfinite(depth)
    depth = np.where(solid, depth, depth[solid].max() + 50).astype(np.float32)
    shade = np.ones_like(depth)
    for reach, scale, strength in ((1.5, 0.5, 0.45), (10, 14, 0.35)):
        shade *= 1 - strength * np.clip((depth - cv2.GaussianBlur(depth, (0, 0), reach)) / scale, 0, 1)
    picture = np.where(solid[..., None], colours[..., ::-1] * shade[..., None], ground)
    return Image.fromarray(picture.astype(np.uint8)).reduce(OVERSAMPLE)


def _labelled(picture: Image.Image, view: View, labels: Labels) -> Image.Image:
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(19)
    for text, (point, (right, down)) in labels.items():
        x, y = view.project(np.array(point, dtype=float))
        if right or down:
            pen.line((x, y, x + right, y + down), PAPER, 3)
            pen.line((x, y, x + right, y + down), INK, 1)
            pen.circle((x, y), 3.5, INK, PAPER)
        anchor = "lm" if right > 0 else "rm" if right < 0 else "mm"
        pen.text(
            (x + right + np.sign(right) * 5, y + down),
            text,
            INK,
            font,
            anchor,
            stroke_width=3,
            stroke_fill=PAPER,
        )
    return picture


def _portrait(t: Tower, pieces: Sequence[Piece]) -> Image.Image:
    lamp = Light((0, t.lamp[1], t.shaft_top - 1), (0, 20, 0), (0.9, 0.72, 0.45), 55)
    shown = [piece for piece in pieces if piece.name != "plugs"] + assembly.screwed(t)
    size = (620, 800)
    front = _draw(shown, view_of((4, 45, 132), 30, 22, 385, size), NIGHT, [lamp], 0.36)
    back = _draw(shown, view_of((-4, 62, 126), 128, 26, 395, size), NIGHT, [lamp], 0.36)
    return Image.fromarray(np.hstack([np.array(front), np.array(back)]))


def _screws(t: Tower, step: int) -> list[Piece]:
    """Those of earlier steps driven home, and this step's backed out."""
    pieces = []
    for screw in screws(t):
        when = max(step_of(screw.through), step_of(screw.into))
        solid = screw.shank() + screw.head()
        back_out = 46 if screw.through == "gallery" else 16  # clear of the gallery's wall
        if when < step:
            pieces.append(Piece(screw.into, solid, "steel"))
        elif when == step:
            pieces.append(
                Piece(screw.through, solid.translate(np.multiply(screw.direction, -back_out)), "screw")
            )
    return pieces


def _section(t: Tower, pieces: Sequence[Piece]) -> Image.Image:
    half = [
        replace(piece, solid=piece.solid.trim_by_plane((-1, 0, 0), -2))
        for piece in pieces
        if piece.name != "die"
    ]
    cut_faces = union(piece.solid ^ box((1.9, 2), (-300, 300), (0, 400)) for piece in assembly.printed(t))
    eye = camera_view(t, MODULE_3).eye
    sight = union(rod(eye, (0, y, FLOOR), 0.4) for y in (-t.tray_back, t.tray_back))
    extras = [Piece("cut", cut_faces.translate((0.2, 0, 0)), "cut"), Piece("sight", sight, "screw")]
    dice = [piece for piece in pieces if piece.name == "die" and piece.solid.bounding_box()[3] < 0]
    view = view_of((0, 52, 140), 86, 4, 305, (900, 820))
    reach = t.baffle_reach / 2
    labels = {
        "hopper": ((2, t.back, t.hopper_top - 10), (90, -20)),
        "baffles": ((2, t.back - reach, t.shaft_top - reach - 2), (110, 0)),
        "ramp": ((2, t.back - 15, t.ramp(t.back - 15)), (110, -30)),
        "Pi": (mounts.on_pi(t, PI_4, (62, 10, 1)), (100, -30)),
        "LEDs": (mounts.leds(t)[2], (-80, -20)),
        "camera": (mounts.on_camera(t, (2, 0, -3)), (-150, 30)),
        "lamp": ((2, t.lamp[1] + 6, t.shaft_top), (-260, 90)),
        "ribbon": ((0, t.facade - 10, t.gallery_top - 3), (-250, -130)),
    }
    shown = [piece for piece in half if not piece.solid.is_empty()]
    return _labelled(_draw([*shown, *extras, *dice], view), view, labels)


def _parts(t: Tower) -> Image.Image:
    """Each as it lies on the printer's bed, tall ones at the back."""
    pieces, labels = [], {}
    by_height = sorted(assembly.parts(t), key=lambda part: part.on_bed().bounding_box()[5])
    for row, y in ((by_height[:4], -225), (by_height[4:9], -50), (by_height[9:], 150)):
        solids = [part.on_bed() for part in row]
        x = -sum(solid.bounding_box()[3] + 26 for solid in solids) / 2
        for part, solid in zip(row, solids, strict=True):
            width = solid.bounding_box()[3]
            pieces.append(Piece(part.name, solid.translate((x + 13, y, 0)), part.colour))
            labels[part.name] = ((x + 13 + width / 2, y - 13, 0), (0, 0))
            x += width + 26
    view = view_of((0, 20, 20), 0, 58, 600, (1160, 860))
    return _labelled(_draw(pieces, view), view, labels)


def _step(t: Tower, everything: Sequence[Piece], step: int) -> Image.Image:
    """What the step adds is moved out along the way that it goes in."""
    moves: Mapping[str, Vector] = (
        {"shaft": (0, 0, 30)},
        {"gallery": (0, 0, 75), **dict.fromkeys(STEPS[1][:4], (0, 0, 60))},
        {"camera": (0, 0, 26), "shade": (0, 0, 24), "lamp-plate": (0, 0, 44), "fascia": (0, -26, 0)},
        {"base": (0, 0, -40), "felt": (0, 0, -36), "railing": (0, 0, -22)},
        dict.fromkeys(STEPS[4], (0, 75, 0)),
        {"crown": (0, 0, 36)},
    )[step]
    target, turn, rise, field = (
        ((0, 95, 118), 38, -10, 250),
        ((0, 100, 176), 50, 16, 340),
        ((0, 66, 218), 52, 44, 170),
        ((0, 55, 96), 50, 24, 385),
        ((0, 165, 45), 152, 32, 240),
        ((0, 85, 240), 42, 24, 210),
    )[step]
    present = [piece for piece in everything if step_of(piece.name) <= step]
    pieces = [
        replace(p, solid=p.solid.translate(moves.get(p.name, (0, 0, 0)))) for p in present + _screws(t, step)
    ]
    view = view_of(target, turn, rise, field, (760, 620))
    return _draw(pieces, view)


def _camera_arm(t: Tower, dice: Sequence[Piece]) -> Image.Image:
    """The version with nothing printed."""
    tray = box((-80, 80), (-55, 55), (0, 22)) - box((-75, 75), (-50, 50), (3, 40))
    any_tower = (
        box((-40, 40), (55, 125), (0, 140))
        - box((-35, 35), (60, 120), (22, 180))
        - box((-35, 35), (50, 65), (22, 65))
    )
    arm = union(
        [
            box((115, 155), (-20, 20), (0, 14)),
            rod((135, 0, 0), (135, 0, 205), 4),
            rod((139, 0, 205), (0, 0, 205), 4),
        ]
    )
    pieces = [
        Piece("tower", tray + any_tower, "table"),
        Piece("felt", box((-75, 75), (-50, 50), (3, FLOOR)), "felt"),
        Piece("arm", arm, "steel"),
        Piece("camera", box((-12, 12), (-12, 12), (196, 201)) + rod((0, 0, 188), (0, 0, 196), 5), "board"),
        Piece("stand", rod((-190, 0, 0), (-190, 0, 130), 3) + rod((-190, 0, 0), (-190, 0, 6), 25), "steel"),
        Piece("lamp", rod((-196, 0, 138), (-176, 0, 122), 20), "gold"),
        *dice,
    ]
    view = view_of((-20, 20, 100), -12, 26, 310, (900, 560))
    labels = {
        "camera, about 180 mm up": ((0, -12, 198), (-30, -40)),
        "any tower": ((-40, 70, 75), (-40, 0)),
        "diffused lamp": ((-186, 0, 150), (1, -60)),
    }
    return _labelled(_draw(pieces, view), view, labels)
