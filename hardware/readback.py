"""Photographs simulated throws from the tower's camera, and scores the real reader against the simulation."""

from collections.abc import Iterable, Sequence
from functools import cache

import cv2
import numpy as np
from manifold3d import Manifold

from hardware import assembly
from hardware.assembly import Piece
from hardware.boards import Camera
from hardware.checks.landing import lies_flat
from hardware.optics import View, camera_view
from hardware.rendering import Light, render
from hardware.simulation import NORMALS, Rest, die_corners
from hardware.solids import box, hull, union
from hardware.tower import Tower
from vision.die import Die
from vision.evaluate import compare, figures
from vision.frame import Pixels
from vision.labels import Box, LabelledDie, LabelledPicture
from vision.reader import Reader

LOOKS = (("ivory die", "black"), ("black die", "white"), ("blue die", "white"), ("green die", "white"))
GILDED = ("gold die", "black")
NOISE = 3.0  # grey levels
CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
PIPS = {
    1: [(0, 0)],
    2: CORNERS[:2],
    3: [*CORNERS[:2], (0, 0)],
    4: CORNERS,
    5: [*CORNERS, (0, 0)],
    6: [*CORNERS, (-1, 0), (1, 0)],
}


@cache
def _unit_die() -> tuple[Manifold, Manifold]:
    """The body, and the paint in its drilled pips."""
    drills = union(
        Manifold.sphere(0.11, 16).translate(
            np.multiply(normal, 0.56) + np.insert(np.multiply(pip, 0.25), np.flatnonzero(normal)[0], 0)
        )
        for value, normal in NORMALS.items()
        for pip in PIPS[value]
    )
    cube = hull(die_corners(1))
    return cube - drills, cube.scale(0.97) ^ drills


def dice_pieces(pool: Sequence[Rest], look: int) -> list[Piece]:
    """The first die of each pool is gilded."""
    pieces = []
    for index, die in enumerate(pool):
        pose = np.column_stack([die.rotation * die.size, die.centre])
        finishes = LOOKS[look % len(LOOKS)] if index else GILDED
        pieces += [
            Piece("die", solid.transform(pose), f) for solid, f in zip(_unit_die(), finishes, strict=True)
        ]
    return pieces


def photograph(t: Tower, camera: Camera, pool: Sequence[Rest], seed: int) -> Pixels:
    """Lit by the tower's lamp, with a little blur and sensor noise."""
    side, front, back = t.lamp
    lamp = [
        Light((x, (front + back) / 2, t.shaft_top - 1), (0, 0, 0), (0.42, 0.4, 0.36), 50)
        for x in (-side / 2, side / 2)
    ]
    table = Piece("table", box((-400, 400), (-400, 200), (-2, 0)), "table")
    fittings = [piece for piece in assembly.bought(t) if piece.name in ("felt", "button")]
    pieces = [table, *assembly.printed(t), *fittings, *assembly.screwed(t), *dice_pieces(pool, seed)]
    sharp, _ = render(pieces, camera_view(t, camera), lamp, ambient=0.16)
    noise = np.random.default_rng(seed).normal(0, NOISE, sharp.shape)
    return np.asarray(np.clip(cv2.GaussianBlur(sharp, (0, 0), 1.0) + noise, 0, 255), np.uint8)


def _box(view: View, die: Rest) -> Box:
    x, y = view.project(die.top)
    size = float(die.size * view.focal_px / view.depth(die.top))
    return x - size / 2, y - size / 2, size, size


def truth(t: Tower, camera: Camera, pool: Sequence[Rest]) -> LabelledPicture:
    """A die that leans has no value: the reader may ask about it, and is wrong to be sure of it."""
    view = camera_view(t, camera)
    flat = [LabelledDie(box=_box(view, die), value=die.value) for die in pool if lies_flat(t, die)]
    leaning = [_box(view, die) for die in pool if not lies_flat(t, die)]
    return LabelledPicture(file=camera.name, dice=flat, decoys=leaning)


def _outlined(t: Tower, camera: Camera, die: Die) -> bool:
    """Inside the four corners that the GM drags around the tray; the tracker drops the rest."""
    x, y = t.tray_width / 2, t.tray_back
    corners = [(-x, -y, t.tray_wall), (x, -y, t.tray_wall), (x, y, t.tray_wall), (-x, y, t.tray_wall)]
    outline = camera_view(t, camera).project(np.array(corners)).astype(np.float32)
    return cv2.pointPolygonTest(outline, (die.x, die.y), False) >= 0


def scores(t: Tower, camera: Camera, pools: Iterable[Sequence[Rest]]) -> dict[str, int]:
    reader, pictures, wrong_kinds, outside = Reader(), [], 0, 0
    for seed, pool in enumerate(pools):
        read = reader.read(photograph(t, camera, pool, seed))
        dice = [die for die in read if _outlined(t, camera, die)]
        outside += len(read) - len(dice)
        pictures.append(compare(truth(t, camera, pool), dice))
        gilded = _box(camera_view(t, camera), pool[0])
        pairs = ((match.die, match.label) for match in pictures[-1] if match.die and match.label)
        wrong_kinds += sum((die.kind == "gilded") != (label.box == gilded) for die, label in pairs)
    return {**figures(pictures), "wrong kind": wrong_kinds, "outside": outside}
