"""The shaft with its baffles and turrets, and the tracery panels that slide down its faces."""

import math

from manifold3d import CrossSection, Manifold

from hardware import chute, screws
from hardware.solids import (
    Point,
    both,
    disc,
    edges,
    facing,
    grow,
    merge,
    mirrored,
    octagon,
    on_wall,
    polygon,
    rectangle,
    sideways,
    union,
    upright,
)
from hardware.tower import DECK_TOP, TURRET, TURRET_BORE, WALL, Tower
from hardware.tracery import CARVING_DEPTH, RIB, lancet, ogee, quatrefoil, rose, window

PANEL = 2.0
TONGUE = 2.0  # how far a panel reaches into each groove


def plan(t: Tower) -> CrossSection:
    """The right-hand turret and piers."""
    y = t.turret[1]
    return merge(
        [
            octagon(t.turret, TURRET),
            rectangle((t.side, t.side + 10.5), (chute.piers_front(t), t.front)),
            rectangle((t.side, t.side + 8), (t.front, y + TURRET + 2)),
            rectangle((t.side, t.side + 12), (t.back - 4, t.base_back)),
        ]
    )


def shaft(t: Tower) -> Manifold:
    height = (DECK_TOP, t.shaft_top)
    masonry = upright(plan(t), height) + _corbel(t) - _arrow_slits(t)
    bore = upright(octagon(t.turret, TURRET_BORE), (0, t.gallery_top))
    grooves = union(
        upright(grow(panel.project(), t.clearance), (_foot(panel), t.gallery_top)) for panel in _panels(t)
    )
    grooves -= union(block for block in chute.shaft(t) if block.bounding_box()[1] >= t.facade)
    return union([both(masonry - bore), *chute.shaft(t)]) - grooves - screws.holes(t, "shaft")


def _foot(panel: Manifold) -> float:
    return float(panel.bounding_box()[2])


def _corbel(t: Tower) -> Manifold:
    """A pierced bracket under the gallery."""
    pier, reach = chute.piers_front(t) + 1, 40
    sweep = [math.radians(turn) for turn in range(0, 91, 10)]
    curve = [(pier - 2 - reach * (1 - math.cos(a)), t.shaft_top - 3 - 54 * (1 - math.sin(a))) for a in sweep]
    profile = polygon([(pier, t.shaft_top), (pier, curve[0][1] - 3), *curve, (curve[-1][0], t.shaft_top)])
    return sideways(profile - disc((pier - 7.5, t.shaft_top - 9), 4.2), (t.side + 6.5, t.side + 10.5))


def _arrow_slits(t: Tower) -> Manifold:
    storey = (t.shaft_top - DECK_TOP - 8) / 3
    floors = (DECK_TOP + 8 + storey * index for index in range(3))
    slits = merge(lancet(5.6, (floor, floor + storey - 9)) for floor in floors)
    x = t.turret[0]
    open_faces = [wall for wall in edges(octagon(t.turret, TURRET)) if wall[0][0] + wall[1][0] > 2 * x - 1]
    return union(on_wall(facing(slits, (-1, CARVING_DEPTH)), *wall) for wall in open_faces)


def _panels(t: Tower) -> list[Manifold]:
    return [front_panel(t), back_panel(t), side_panel(t), side_panel(t).mirror((1, 0, 0))]


def front_panel(t: Tower) -> Manifold:
    """The portal's arch under a flame-shaped hood, and a rose window."""
    sill, edge = t.portal_spring - 3, t.side + TONGUE
    opening = mirrored(polygon([(0, sill - 1), (t.side, sill - 1), *chute.portal(t)]))
    centre, radius = (0.0, t.shaft_top - 30), 25.0
    hood = ogee(2 * t.side + 10, (sill + 3, centre[1] - radius + 3))
    field = rectangle((RIB - t.side, t.side - RIB), (sill, t.shaft_top - 3))
    spandrels = field - grow(hood + opening.offset(2.5), RIB) - disc(centre, radius + 2.4)
    mullions = merge(rectangle((x - RIB / 2, x + RIB / 2), (0, centre[1])) for x in (-22, -11, 11, 22))
    openings = (spandrels - mullions).offset(-1).offset(1) + rose(centre, radius)
    openings += (grow(hood, -RIB * 1.5) - opening.offset(3) - _badge(t).offset(RIB)).offset(-0.8).offset(0.8)
    openings += _badge(t)
    outline = rectangle((-edge, edge), (sill, t.shaft_top - t.clearance))
    return facing(outline - opening - openings, (t.facade - PANEL, t.facade))


def _badge(t: Tower) -> CrossSection:
    return quatrefoil((0, t.portal_height + 11), 7)


def _two_storeys(t: Tower, span: Point, columns: int) -> CrossSection:
    left, right = span
    bay = (right - left - RIB) / columns
    low, high = DECK_TOP + 5, t.shaft_top - 4
    middle = (low + high) / 2
    lights = window(bay - RIB, (low, middle - 2)) + window(bay - RIB, (middle + 2, high))
    openings = merge(lights.translate((left + RIB / 2 + bay * (index + 0.5), 0)) for index in range(columns))
    outline = rectangle((left - TONGUE, right + TONGUE), (DECK_TOP, t.shaft_top - t.clearance))
    return outline - openings.offset(-0.4).offset(0.4, quality=8)


def side_panel(t: Tower) -> Manifold:
    drawing = _two_storeys(t, (t.turret[1] + TURRET + 2, t.back - 4), 1)
    return sideways(drawing, (t.side + WALL, t.side + WALL + PANEL))


def back_panel(t: Tower) -> Manifold:
    return facing(_two_storeys(t, (-t.side, t.side), 2), (t.back + WALL, t.back + WALL + PANEL))
