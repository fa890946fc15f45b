"""The base with its tray, the deck that roofs the Pi's bay, and the Pi's drawer."""

from manifold3d import CrossSection, Manifold

from hardware import chute, mounts, screws
from hardware.boards import PI_4, PI_THICKNESS, ZERO_2_W
from hardware.solids import (
    both,
    box,
    edges,
    facing,
    grow,
    loft,
    merge,
    mirrored,
    octagon,
    polygon,
    rectangle,
    rod,
    sideways,
    union,
    upright,
)
from hardware.tower import BAY_TOP, DECK_TOP, TRAY_WALL, TURRET_BORE, WALL, Tower
from hardware.tracery import arcade, arcades, lancet

ARCH_PITCH = 11.0


def _plan(t: Tower) -> CrossSection:
    bay = rectangle((-t.base_side, t.base_side), (0, t.base_back))
    return (grow(polygon(t.tray_outline), TRAY_WALL) + bay).hull()


def _bay_plan(t: Tower) -> CrossSection:
    """Everything behind the tray."""
    (near, back), (far, front) = t.tray_outline[-1], t.tray_outline[-2]
    corners = [(0, back), (near, back), (far, front), (t.base_side, front), (t.base_side, t.base_back)]
    return mirrored(polygon([*corners, (0, t.base_back)]))


def base(t: Tower) -> Manifold:
    walls = _bay_plan(t) - grow(_bay_plan(t), -TRAY_WALL) - rectangle((-t.side, t.side), (0, t.front))
    walls -= grow(polygon(t.tray_outline), TRAY_WALL - 0.01)
    buttresses = upright(
        mirrored(merge(octagon(post, 4.2) for post in screws.railing_posts(t))), (0, t.tray_wall)
    )
    posts = mirrored(
        merge(rectangle((x - 5.5, x + 5.5), (y - 5.5, y + 5.5)) for x, y in screws.deck_posts(t))
    )
    body = union(
        [*chute.tray(t), buttresses, upright(_plan(t), (0, WALL)), upright(walls + posts, (0, BAY_TOP))]
    )
    side = mounts.drawer_side(t)
    doorway = box((-side, side), (t.base_back - 12, t.base_back + 1), (WALL, DECK_TOP))
    return body - doorway - (_base_arches(t) - buttresses) - screws.holes(t, "base")


def _base_arches(t: Tower) -> Manifold:
    """Blind around the tray, and open beside the Pi, where they let the air in."""
    around = edges(grow(polygon(t.tray_outline), TRAY_WALL))
    blind = arcades(
        [wall for wall in around if min(y for _, y in wall) < 0], (4, t.tray_wall - 2.5), ARCH_PITCH - 2
    )
    middle, rear = (y for _, y in screws.deck_posts(t))
    spans = ((t.tray_shoulder + 8, middle - 4), (middle + 4, rear - 4))
    vents = [((t.base_side, start), (t.base_side, end)) for start, end in spans]
    return blind + both(arcades(vents, (8, BAY_TOP - 6), ARCH_PITCH, depth=TRAY_WALL + 1))


def railing(t: Tower) -> Manifold:
    ears = mirrored(merge(octagon(post, 4.8) for post in screws.railing_posts(t)))
    return union([*chute.railing(t), upright(ears, (t.tray_wall, t.tray_wall + WALL))]) - screws.holes(
        t, "railing"
    )


def deck(t: Tower) -> Manifold:
    notch = rectangle((-t.side, t.side), (0, t.front + 12))
    plate = upright(_bay_plan(t) - notch, (BAY_TOP, DECK_TOP))
    bores = upright(octagon(t.turret, TURRET_BORE), (BAY_TOP - 1, DECK_TOP + 1))
    pose = mounts.button_pose(t)
    button = rod((0, 0, -4), (0, 0, 1), mounts.BUTTON_DIAMETER / 2 + 0.2).transform(pose)
    lights = mirrored(lancet(5, (-8, 8)).translate((4, 0)))
    vent = upright(lights, (-3, 1)).transform(pose).mirror((1, 0, 0))
    body = union([plate, both(_desk(t, 0)), *chute.deck(t)])
    return body - both(bores + _desk(t, 2.5)) - button - vent - screws.holes(t, "deck")


def _desk(t: Tower, inset: float) -> Manifold:
    """A gabled dormer, or with an inset the hollow inside it."""
    x, y, _ = mounts.button_pose(t)[:, 3]
    front, ridge, back = y - 13 + inset * 2**0.5, y + 11, t.turret[1] - 14 - inset
    peak = BAY_TOP + ridge - front
    profile = [(front - 0.01, BAY_TOP), (ridge, peak), (back, peak - (back - ridge)), (back, BAY_TOP)]
    return sideways(polygon(profile), (x - 13 + inset, x + 13 - inset))


def drawer(t: Tower) -> Manifold:
    side = mounts.drawer_side(t) - t.clearance
    floor = box(
        (-side, side), (t.base_back - mounts.DRAWER_DEPTH, t.base_back + 1), (WALL, mounts.DRAWER_FLOOR)
    )
    fitted = [*screws.screws(t, PI_4), *screws.pi_screws(t, ZERO_2_W)]
    posts = [
        loft(
            (octagon(screw.seat[:2], 4), WALL),
            (octagon(screw.seat[:2], 2.7), screw.seat[2] - PI_THICKNESS),
        )
        for screw in fitted
        if screw.into == "drawer"
    ]
    grille = facing(_grille(t), (t.base_back, t.base_back + WALL))
    return union([floor, grille, *posts]) - screws.holes(t, "drawer", fitted)


def _grille(t: Tower) -> CrossSection:
    plugs = merge(
        lancet(15, (z - 2.5, z + 19)).translate((x, 0))
        for x, _, z in (mounts.on_pi(t, pi, (pi.power_socket, 0, 0)) for pi in (PI_4, ZERO_2_W))
    )
    arches = arcade(2 * mounts.drawer_side(t), (9, BAY_TOP - 5), ARCH_PITCH).decompose()
    vents = merge(arch for arch in arches if (arch ^ grow(plugs, 1.6)).is_empty())
    return rectangle((-t.base_side, t.base_side), (WALL, DECK_TOP)) - plugs - vents
