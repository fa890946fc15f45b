"""The gallery, which carries the camera, lamp and LEDs out over the tray, and the crown that closes it."""

import math

from manifold3d import CrossSection, Manifold

from hardware import chute, mounts, screws
from hardware.boards import CAMERA_HOLES
from hardware.solids import (
    both,
    box,
    disc,
    edges,
    facing,
    grow,
    loft,
    merge,
    mirrored,
    octagon,
    on_wall,
    polygon,
    rectangle,
    rod,
    union,
    upright,
)
from hardware.tower import TURRET, TURRET_BORE, WALL, Tower
from hardware.tracery import arcade, arcades, lancet, ogee, quatrefoil

PROW = 31.0  # half the width of the gallery's front
DIFFUSER = 0.8
SHADE_WALL = 1.2


def _plan(t: Tower) -> CrossSection:
    x, y = t.turret
    flank, turret = t.side + 12, TURRET + 1.5
    flat = turret * 0.414
    corners = [
        (PROW, t.gallery_front),
        (flank, t.gallery_front + flank - PROW + 6),
        (flank, y - turret - 8),
        (x + turret, y - flat),
        (x + turret, y + flat),
        (x + turret - 5, y + 32),
        (flank + 1.5, max(t.base_back, t.throat_back + WALL) + 1.5),
    ]
    return polygon([*((-x, y) for x, y in reversed(corners)), *corners])


def _lamp_window(t: Tower) -> CrossSection:
    side, front, back = t.lamp
    return grow(rectangle((-side, side), (front, back)), SHADE_WALL)


def gallery(t: Tower) -> Manifold:
    low, high = t.shaft_top, t.gallery_top
    plan = _plan(t)
    drop = rectangle((-t.side, t.side), (t.front, t.throat_back))
    floor = upright(plan - drop, (low, low + WALL))
    walls = upright(plan - grow(plan, -WALL), (low, high))
    posts = [upright(octagon(post, 4.2), (low, high)) for post in screws.crown_posts(t)]
    posts.append(upright(octagon(screws.lamp_post(t), 4), (low, low + mounts.LAMP_HEIGHT)))
    posts.append(box((16, 24), (t.gallery_front, t.gallery_front + 10), (low, low + 11)))
    body = union([floor, walls, both(union(posts)), _camera_posts(t), *chute.gallery(t)])
    cuts = [
        both(upright(octagon(t.turret, TURRET_BORE), (low - 1, low + WALL + 1))),
        upright(grow(_lamp_window(t), t.clearance), (low - 1, low + WALL + 0.01)),
        _lens_window(t),
        _led_holes(t),
        arcades(
            [wall for wall in edges(plan) if wall[0][1] + wall[1][1] > 2 * t.gallery_front + 1],
            (low + 6, high - 4),
            9,
        ),
        screws.holes(t, "gallery"),
    ]
    return body - union(cuts)


def _camera_posts(t: Tower) -> Manifold:
    posts = union(rod((x, y, -14), (x, y, 0), 2.3) for x, y in CAMERA_HOLES)
    return posts.transform(mounts.camera_pose(t)).trim_by_plane((0, 0, 1), t.shaft_top)


def _lens_window(t: Tower) -> Manifold:
    return box((-7.8, 7.8), (t.camera_y - 13, t.camera_y + 8), (t.shaft_top - 1, t.shaft_top + WALL + 1))


def _led_holes(t: Tower) -> Manifold:
    radius = mounts.LED_DIAMETER / 2 + 0.1
    through = (rod((x, y - 1, z), (x, y + WALL, z), radius) for x, y, z in mounts.leds(t))
    rims = (rod((x, y + WALL, z), (x, y + 2 * WALL + 1, z), radius + 0.7) for x, y, z in mounts.leds(t))
    return union([*through, *rims])


def fascia(t: Tower) -> Manifold:
    """A gable over five niches, one for each LED."""
    low, high = t.shaft_top, t.gallery_top
    drops = merge(disc((x, low), 3.1) for x, _, _ in mounts.leds(t))
    outline = rectangle((-PROW, PROW), (low, high + 0.01)) + ogee(2 * PROW, (high, high + 40)) + drops
    outline += quatrefoil((0, high + 38), 4.5)
    niches = merge(lancet(8.6, (z - 7, z + 12)).translate((x, 0)) for x, _, z in mounts.leds(t))
    face = t.gallery_front - WALL
    body = facing(outline - quatrefoil((0, high + 12.5), 8), (face, t.gallery_front))
    return body - facing(niches, (face - 1, face + 1)) - _led_holes(t) - screws.holes(t, "fascia")


def shade(t: Tower) -> Manifold:
    """A thin white cup that hangs in the gallery's floor. Its floor is the diffuser."""
    low, outside = t.shaft_top, _lamp_window(t)
    ledge = grow(outside, t.clearance + 0.01)
    collar = loft((ledge, low + WALL), (grow(outside, 1.4), low + WALL + 1.1), (outside, low + WALL + 3))
    cup = upright(outside, (low, low + mounts.LAMP_HEIGHT)) + collar
    return cup - upright(grow(outside, -SHADE_WALL), (low + DIFFUSER, t.gallery_top))


def lamp_plate(t: Tower) -> Manifold:
    """Carries the strips on its underside, and holds the shade down."""
    side, front, back = t.lamp
    ears = mirrored(disc(screws.lamp_post(t), 4)) + _lamp_window(t)
    wires = rectangle((-side - 2, 3 - side), (front + 4, back - 4))
    low = t.shaft_top + mounts.LAMP_HEIGHT
    return upright(ears.hull() - wires, (low, low + 2)) - screws.holes(t, "lamp-plate")


def crown(t: Tower) -> Manifold:
    low = t.gallery_top
    lid = upright(_plan(t), (low, low + WALL))
    roof = facing(
        ogee(2 * PROW - 8, (low + WALL - 0.01, low + 27)), (t.gallery_front + 8, t.front + t.hopper_setback)
    )
    body = union([lid, roof, both(_spire(t)), _battlements(t), *chute.hopper(t)])
    funnel = loft((chute.throat(t), low), (chute.mouth(t), t.hopper_top))
    return body - funnel - _belfry_arches(t) - screws.holes(t, "crown")


def _spire(t: Tower) -> Manifold:
    x, y = t.turret
    low, centre = t.gallery_top, (x + 3, y)
    drum = upright(octagon(centre, 9.5), (low, low + 18))
    cap = loft(
        *((octagon(centre, size), low + up) for size, up in ((9.5, 16), (11, 18), (11, 19.5), (1.8, 54)))
    )
    ball = loft(
        *((octagon(centre, size), low + up) for size, up in ((1.8, 53), (3.2, 55), (3.2, 57), (1.5, 59)))
    )
    slits = facing(lancet(4, (low + 5, low + 15)), (-1, 1))
    return drum + cap + ball - union(on_wall(slits, *wall) for wall in edges(octagon(centre, 9.5)))


def _belfry_arches(t: Tower) -> Manifold:
    """Cut a millimetre into the hopper's leaning walls."""
    foot, top = chute.hopper_foot(t), grow(chute.mouth(t), WALL)
    core = loft((grow(foot, -1), t.gallery_top), (grow(top, -1), t.hopper_top))
    walls = loft((grow(foot, 0.1), t.gallery_top), (grow(top, 0.1), t.hopper_top)) - core
    z = (t.gallery_top + 12, t.hopper_top - 5)
    front = min(edges(foot), key=lambda wall: wall[0][1] + wall[1][1])
    cutters = [(wall, (t.gallery_top + 29, z[1]) if wall == front else z) for wall in edges(foot)]
    return walls ^ union(
        on_wall(facing(arcade(math.dist(*wall), span, 13), (-12, 2)), *wall) for wall, span in cutters
    )


def _battlements(t: Tower) -> Manifold:
    mouth = chute.mouth(t)
    rim = upright(grow(mouth, WALL) - mouth, (t.hopper_top, t.hopper_top + 6))
    return rim - arcades(edges(grow(mouth, WALL)), (t.hopper_top, t.hopper_top + 30), 12, WALL + 0.5)
