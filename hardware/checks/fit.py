"""Does it go together?"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

import numpy as np
from manifold3d import Manifold

from hardware import assembly, chute, fittings, mounts
from hardware.assembly import Piece, step_of
from hardware.boards import CAMERA_HOLES, CAMERAS, PIS, RIBBON_LENGTH, RIBBON_WIDTH, WIRE_LENGTH, Pi
from hardware.checks import Finding
from hardware.screws import Screw, screws
from hardware.solids import Array, Point, loft, polygon, rod, sideways, union, upright
from hardware.tower import FLOOR, SMALLEST_DIE, Tower

TOUCHING = 0.5  # cubic millimetres: the rounding where two faces meet
DRIVER = 2.5, 100.0  # a screwdriver's radius and length


def findings(t: Tower) -> Iterator[Finding]:
    printed = assembly.printed(t)
    solids = {piece.name: piece.solid for piece in printed}
    for pi, camera in zip(PIS, CAMERAS, strict=True):
        pieces = [*printed, *assembly.bought(t, pi, camera)]
        yield from collisions(pieces)
        yield from fastenings(pieces, screws(t, pi))
        yield drawer_travel(t, pieces)
        yield hole_pattern(pi.name, solids["drawer"], mounts.pi_pose(t, pi), pi.holes)
        yield ribbon_needed(t, pi)
    yield hole_pattern("camera", solids["gallery"], mounts.camera_pose(t), CAMERA_HOLES)
    run = sum(math.dist(*leg) for leg in pairwise(fittings.wire_route(t))) + mounts.DRAWER_DEPTH
    yield Finding("Wire needed", "LEDs to the open drawer", run, "mm", at_most=WIRE_LENGTH)
    yield from hand_room(t, printed)
    yield straight_drop(t)
    yield simulated_shape(t, printed)


def collisions(pieces: Sequence[Piece]) -> Iterator[Finding]:
    for one, other in combinations(pieces, 2):
        if "ribbon" in (one.name, other.name) and {"pi", "camera"} & {one.name, other.name}:
            continue  # plugged in
        shared = (one.solid ^ other.solid).volume()
        yield Finding(
            "Overlap of two pieces", f"{one.name} and {other.name}", shared, "mm³", at_most=TOUCHING
        )


def fastenings(pieces: Sequence[Piece], fitted: Sequence[Screw]) -> Iterator[Finding]:
    solids = {piece.name: piece.solid for piece in pieces}
    for screw in fitted:
        subject = f"{screw.through} to {screw.into}"
        yield Finding("Thread in plastic", subject, _thread(screw, solids[screw.into]), "mm", at_least=3.5)
        step = max(step_of(screw.through), step_of(screw.into))
        driver = rod(screw.at(-DRIVER[1]), screw.at(-1), DRIVER[0])
        metal = screw.shank() + screw.head()
        blocked = sum((solid ^ metal).volume() for name, solid in solids.items() if name != screw.into)
        blocked += sum((solids[name] ^ driver).volume() for name in _in_the_way(screw, step))
        yield Finding("In the way of a screw or its driver", subject, blocked, "mm³", at_most=TOUCHING)


def _in_the_way(screw: Screw, step: int) -> list[str]:
    if screw.into == "drawer":
        return ["drawer", "pi", "breadboard"]  # fitted on the bench
    return [name for names in assembly.STEPS[: step + 1] for name in names if name not in ("ribbon", "wires")]


def _thread(screw: Screw, part: Manifold) -> float:
    """How much of the screw's length has a pilot hole with a millimetre of plastic all round it."""
    depths = np.arange(0.125, screw.length, 0.25)
    wall = rod((0, 0, 0), screw.direction, screw.diameter / 2 + 0.5).to_mesh64().vert_properties
    ring = wall[np.abs(wall @ screw.direction) < 1e-6]
    return 0.25 * sum(
        all(part.winding_number(screw.at(depth) + ring)) and not part.winding_number(screw.at(depth)[None])[0]
        for depth in depths
    )


def drawer_travel(t: Tower, pieces: Sequence[Piece]) -> Finding:
    moving = union(piece.solid for piece in pieces if step_of(piece.name) == step_of("drawer"))
    fixed = union(piece.solid for piece in pieces if piece.name in ("base", "deck", "button"))
    worst = max((moving.translate((0, out, 0)) ^ fixed).volume() for out in range(0, 70, 5))
    return Finding("In the way of the drawer", "as it slides out", worst, "mm³", at_most=TOUCHING)


def hole_pattern(name: str, part: Manifold, pose: Array, drawing: Sequence[Point]) -> Finding:
    """Slices the part just under the board and finds the holes that are really there."""
    under = part.transform(np.linalg.inv(np.vstack([pose, (0, 0, 0, 1)]))[:3]).slice(-0.5)
    rings = [ring for ring in under.to_polygons() if np.ptp(ring, axis=0).max() < 3]
    centres = [(ring.min(axis=0) + ring.max(axis=0)) / 2 for ring in rings]
    error = max(min((math.dist(hole, centre) for centre in centres), default=math.inf) for hole in drawing)
    return Finding("Hole's distance from the drawing's", name, error, "mm", at_most=0.05)


def ribbon_needed(t: Tower, pi: Pi) -> Finding:
    """To plug in with the drawer right out, and with a ribbon's width to spare for each fold."""
    route = fittings.ribbon_route(t, pi)
    *down_turret, _, above_socket, socket = (np.array(point) for point, _ in route)
    out = (0, mounts.DRAWER_DEPTH, 0)
    length = sum(math.dist(*leg) for leg in pairwise([*down_turret, above_socket + out, socket + out]))
    folds = sum(before != after for (_, before), (_, after) in pairwise(route))
    return Finding("Ribbon needed", pi.name, length + folds * RIBBON_WIDTH, "mm", at_most=RIBBON_LENGTH)


def hand_room(t: Tower, printed: Sequence[Piece]) -> Iterator[Finding]:
    """A hand comes in over the railing, in front or at a side, and goes down to the felt."""
    tower = union(piece.solid for piece in printed)
    above = upright(polygon(t.tray_outline).offset(-1), (FLOOR, t.hopper_top))
    ceiling = (tower ^ above).bounding_box()[2]
    yield Finding("Room for a hand above the railing", "tray", ceiling - t.railing, "mm", at_least=100)
    opening = polygon(t.tray_outline) - tower.slice(t.railing - 1) - tower.slice(t.tray_wall + 1)
    yield Finding("Open area to reach into", "tray", opening.area() / 100, "cm²", at_least=100)


def straight_drop(t: Tower) -> Finding:
    """A die that fell from the hopper to the ramp untouched would be unmixed, and fast enough to jump out."""
    in_the_way = union(chute.blocks(t)).trim_by_plane((0, 0, 1), t.ramp(t.back) + 1).project()
    slots = (chute.throat(t) - in_the_way).decompose()
    widest = max((slot.bounds()[3] - slot.bounds()[1] for slot in slots), default=0)
    return Finding("Gap straight down past the baffles", "chute", widest, "mm", at_most=SMALLEST_DIE - 2)


def simulated_shape(t: Tower, printed: Sequence[Piece]) -> Finding:
    """Wherever a die can go, the simulation's blocks and the printed parts must be the same solid."""
    skin, sill = 0.5, t.portal_spring - 4
    over_ramp = [
        *((y, t.ramp(y) - skin) for y in (t.tray_back, t.back + skin)),
        *((y, t.shaft_top) for y in (t.back + skin, t.front - skin)),
        *((y, sill) for y in (t.front - skin, t.tray_back)),
    ]
    space = union(
        [
            upright(polygon(t.tray_outline).offset(skin), (FLOOR, t.railing)),
            upright(polygon(t.tray_outline).offset(-1), (FLOOR, t.shaft_top - 10)),
            sideways(polygon(over_ramp), (-t.side - skin, t.side + skin)),
            loft((chute.throat(t).offset(skin), t.shaft_top), (chute.throat(t).offset(skin), t.gallery_top)),
            loft((chute.throat(t).offset(skin), t.gallery_top), (chute.mouth(t).offset(skin), t.hopper_top)),
        ]
    )
    real = union(piece.solid for piece in printed if "panel" not in piece.name) ^ space
    simulated = union(block.hull() for block in chute.blocks(t)) ^ space  # MuJoCo collides with hulls
    difference = (real - simulated) + (simulated - real)
    return Finding(
        "Printed shape that differs from the simulated", "chute", difference.volume(), "mm³", at_most=1
    )
