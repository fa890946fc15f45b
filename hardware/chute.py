"""Every surface that a die can touch, as convex blocks.

The printed parts are built around these blocks, and the simulation collides dice with them.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from manifold3d import CrossSection, Manifold

from hardware.solids import (
    Point,
    box,
    edges,
    facing,
    grow,
    loft,
    on_wall,
    pair,
    polygon,
    rectangle,
    sideways,
    upright,
)
from hardware.tower import BAY_TOP, DECK_TOP, GALLERY_HEIGHT, TRAY_WALL, WALL, Tower

BAFFLE = 3.5  # thickness, measured vertically
HOPPER_FLARE = 8.0
PICKET, PICKET_PITCH = 2.4, 12.0
STEP = 0.6  # the ramp's joint steps down, so that it cannot catch a die


def _tray_walls(t: Tower) -> list[CrossSection]:
    """Seven mitred strips, anticlockwise from the lip's left end."""
    grown = [corner for corner, _ in edges(grow(polygon(t.tray_outline), TRAY_WALL))]
    outline = [min(grown, key=partial(math.dist, corner)) for corner in t.tray_outline]
    sides = zip(pairwise(t.tray_outline), pairwise(outline), strict=True)
    return [polygon([*inner, *outer[::-1]]) for inner, outer in sides]


def tray(t: Tower) -> list[Manifold]:
    left, *low, right = _tray_walls(t)
    over_lip = rectangle((-t.side, t.side), (0, t.front))
    apron = polygon([(t.tray_back, 0), (t.front, 0), (t.front, t.ramp(t.front)), (t.tray_back, t.lip)])
    return [
        *(upright(wall, (0, t.tray_wall)) for wall in low),
        *(upright(wall - over_lip, (0, BAY_TOP)) for wall in (left, right)),
        sideways(apron, (-t.side, t.side)),
        *pair(box((t.side, t.side + WALL), (t.tray_back, t.front), (0, BAY_TOP))),
    ]


def railing(t: Tower) -> list[Manifold]:
    """High in front, where a spinning die can vault off the felt, and open, so that players see the dice."""
    before_bay = rectangle((-t.tray_width, t.tray_width), (-t.tray_depth, t.tray_shoulder - t.clearance))
    tops = (DECK_TOP, t.railing, t.railing, t.railing, DECK_TOP)
    blocks = []
    for wall, strip, top in zip(
        list(pairwise(t.tray_outline))[1:-1], _tray_walls(t)[1:-1], tops, strict=True
    ):
        plan = strip ^ before_bay
        blocks += [upright(plan, (t.tray_wall, t.tray_wall + WALL)), upright(plan, (top - WALL, top))]
        pickets = _pickets(math.dist(*wall), (t.tray_wall + WALL, top - WALL))
        within = upright(plan, (0, top))
        blocks += [on_wall(facing(picket, (-2 * TRAY_WALL, 1)), *wall) ^ within for picket in pickets]
    return blocks


def _pickets(length: float, z: Point) -> Iterator[CrossSection]:
    """Posts whose capitals spread at 45 degrees to meet as pointed arches."""
    count = round(length / PICKET_PITCH)
    pitch = (length - PICKET) / count
    spring = z[1] - (pitch - PICKET) / 2
    for index in range(count + 1):
        x = (index - count / 2) * pitch
        left = x - PICKET / 2 - (TRAY_WALL if index == 0 else 0)
        right = x + PICKET / 2 + (TRAY_WALL if index == count else 0)
        yield rectangle((left, right), z)
        yield polygon(
            [(x - PICKET / 2, spring), (x + PICKET / 2, spring), (x + pitch / 2, z[1]), (x - pitch / 2, z[1])]
        )


def deck(t: Tower) -> list[Manifold]:
    low, high = t.front + t.clearance, t.back - t.clearance
    ramp = polygon([(low, BAY_TOP), (high, BAY_TOP), (high, t.ramp(high) + STEP), (low, t.ramp(low) + STEP)])
    pier = piers_front(t) - t.clearance
    shoulder = polygon(
        [*t.tray_outline[-2:], (t.side, pier), (t.base_side, pier), (t.base_side, t.tray_shoulder)]
    )
    cheek = polygon(
        [(t.tray_back, BAY_TOP), (pier, BAY_TOP), (pier, t.portal_spring - 4), (t.tray_back, DECK_TOP + 6)]
    )
    return [
        sideways(ramp, (t.clearance - t.side, t.side - t.clearance)),
        *pair(sideways(cheek, (t.side, t.side + WALL))),
        *pair(box((t.side, t.side + WALL), (pier, high), (BAY_TOP, DECK_TOP))),
        *pair(upright(shoulder, (BAY_TOP, DECK_TOP))),
    ]


def piers_front(t: Tower) -> float:
    return t.facade - 8


def portal(t: Tower) -> list[Point]:
    """The right half of the arch, from its spring to its point."""
    rise = t.portal_height - t.portal_spring
    shares = ((1, 0), (0.9, 0.3), (0.68, 0.57), (0.36, 0.81), (0, 1))
    return [(t.side * across, t.portal_spring + rise * up) for across, up in shares]


def shaft(t: Tower) -> list[Manifold]:
    height = (DECK_TOP, t.shaft_top)
    arch = portal(t)
    blocks = [box((-t.side, t.side), (t.back, t.back + WALL), height)]
    blocks += pair(box((t.side, t.side + WALL), (piers_front(t), t.back + WALL), height))
    for outer, inner in pairwise(arch):
        above = polygon([outer, (outer[0], t.shaft_top), (inner[0], t.shaft_top), inner])
        blocks += pair(facing(above, (t.facade, t.front)))
    blocks.append(_baffle(t, t.back, -t.baffle_reach, t.shaft_top))
    blocks.append(_baffle(t, t.front, t.baffle_reach, t.shaft_top - t.baffle_pitch))
    return blocks


def _baffle(t: Tower, wall: float, reach: float, root: float) -> Manifold:
    """At 45 degrees, so that it grows out of its wall when the shaft is printed upside down."""
    tip = root - abs(reach)
    profile = polygon(
        [(wall, root), (wall + reach, tip), (wall + reach, tip - BAFFLE), (wall, root - BAFFLE)]
    )
    return sideways(profile, (-t.side, t.side))


def gallery(t: Tower) -> list[Manifold]:
    """The front wall leans back under the hopper, which leaves the ribbon room to cross in front of it."""
    low, high = t.shaft_top, t.gallery_top
    near, far = t.throat_back - t.throat, t.throat_back
    foot = max(t.front, near - GALLERY_HEIGHT)
    leaning = polygon([(t.front - 4, low), (foot, low), (near, high), (near - 4, high)])
    slope = polygon([(t.back, low), (far, low), (far, low + t.hopper_setback)])
    cheek = polygon([(t.front - 4, low), (far + WALL, low), (far + WALL, high), (near - 4, high)])
    across = (-t.side, t.side)
    return [
        sideways(leaning, across),
        sideways(slope, across),
        box(across, (far, far + WALL), (low, high)),
        *pair(sideways(cheek, (t.side, t.side + WALL))),
    ]


def throat(t: Tower) -> CrossSection:
    return rectangle((-t.side, t.side), (t.throat_back - t.throat, t.throat_back))


def _over_chute(t: Tower) -> CrossSection:
    return rectangle((-t.side, t.side), (t.front + t.hopper_setback, t.throat_back))


def mouth(t: Tower) -> CrossSection:
    return grow(_over_chute(t), HOPPER_FLARE)


def hopper_foot(t: Tower) -> CrossSection:
    return grow(_over_chute(t), WALL)


def hopper(t: Tower) -> list[Manifold]:
    """Four sloping walls, each solid down to the gallery's lid."""
    rings = [throat(t), hopper_foot(t), mouth(t), grow(mouth(t), WALL)]
    blocks = []
    for turn in (0, 90, 180, 270):
        inner, outer, lip, rim = (_farthest_edge(ring, turn) for ring in rings)
        blocks.append(
            loft(
                (polygon([*inner, *outer[::-1]]), t.gallery_top), (polygon([*lip, *rim[::-1]]), t.hopper_top)
            )
        )
    return blocks


def _farthest_edge(plan: CrossSection, degrees: float) -> tuple[Point, Point]:
    dx, dy = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return max(edges(plan), key=lambda edge: sum(x * dx + y * dy for x, y in edge))


def blocks(t: Tower) -> list[Manifold]:
    return [*tray(t), *railing(t), *deck(t), *shaft(t), *gallery(t), *hopper(t)]
