"""Draws dice by casting a ray through each pixel. Arrays here have one column for each pixel."""

import math

import cv2
import numpy as np

from vision.frame import Pixels
from vision.render.markings import SUBPIXEL_BITS, markings
from vision.render.noise import SIDE, noise
from vision.render.solids import Floats, Pose, Solid, resting, solid, unit
from vision.render.styles import IVORY, LAMP, Colour, Light, Style

RING = np.array([(math.cos(n * math.pi / 6), math.sin(n * math.pi / 6)) for n in range(12)], np.float32)
ALONG_A_DIAGONAL = unit([(1, -1, 0), (1, 1, -2)])  # a projection that smears no face of a cube
Window = tuple[slice, slice]


def draw_die(
    picture: Pixels,
    value: int,
    x: float,
    y: float,
    size: float,
    angle: float = 0.0,
    style: Style = IVORY,
    *,
    tilt: tuple[float, float] = (0.0, 0.0),
    light: Light = LAMP,
) -> None:
    """Draw a die and its shadow from above, in place. Angles are radians; a `tilt` of 0.6 is a cocked die."""
    pose = Pose(x, y, size, resting(value, angle, tilt, style.sides))
    draw_shadow(picture, pose, style, light)
    draw_body(picture, pose, style, light)


def draw_shadow(picture: Pixels, pose: Pose, style: Style = IVORY, light: Light = LAMP) -> None:
    rim = outline(pose, style)
    away = np.array(light.towards[:2], np.float32) / min(light.towards[2], -0.3) * pose.size * 0.7
    blur = max(0.5, light.softness * pose.size)
    swept = np.vstack([rim, rim + away])
    if window := _window(picture, swept, 2.5 * blur):
        shade = cv2.blur(cv2.blur(_fill(swept, window), (round(2 * blur),) * 2), (round(2 * blur) + 1,) * 2)
        dimming = 1 - shade * light.shadow * (1 - 0.4 * style.clarity)
        picture[window] = picture[window] * dimming[..., None]


def draw_body(picture: Pixels, pose: Pose, style: Style = IVORY, light: Light = LAMP) -> None:
    """Draw a die in any pose, in place. Draw every shadow first, then the bodies from far to near."""
    rim = outline(pose, style)
    window = _window(picture, rim, 1)
    if not window:
        return
    shape, behind = solid(style.sides), picture[window]
    grid = behind.shape[:2]
    rows, columns = np.mgrid[window].reshape(2, -1).astype(np.float32)
    flat = np.stack([columns - np.float32(pose.x), rows - np.float32(pose.y)]) / np.float32(pose.size)
    rotation = pose.rotation.astype(np.float32)
    ray = unit((*pose.lean, 1)) @ rotation
    points, faces, thickness = _enter(shape, style, np.asarray(rotation[:2].T @ flat), ray)
    normals, edge = _rounded_normals(shape, style, points)

    surface = _Surface(shape, style, grid, pose.size)
    albedo, ink, slope = surface.paint(points, faces, edge)
    backdrop = behind.reshape(-1, 3).T.astype(np.float32)
    if style.clarity:
        albedo += (surface.see_through(points, normals, ray, backdrop) - albedo) * (style.clarity * (1 - ink))
    colour = _shine(
        albedo, _unit_columns(normals + slope), points, ray, unit(light.towards) @ rotation, style, light
    )
    if light.glare:
        colour += (255 - colour) * surface.streak(points, normals) * light.glare

    cover = _fill(rim, window).ravel() * np.clip(thickness * pose.size * 0.4, 0, 1)
    blended = backdrop + (np.clip(colour, 0, 255) - backdrop) * cover
    picture[window] = blended.T.reshape(behind.shape)


class _Surface:
    """Looks up a die's markings and material at points on it."""

    def __init__(self, shape: Solid, style: Style, grid: tuple[int, ...], size: float) -> None:
        self.shape, self.style, self.grid = shape, style, grid
        self.tile = int(np.clip(size * shape.face_width // 8 * 8 + 16, 24, 160))
        self.rng = np.random.default_rng(style.seed)

    def paint(self, points: Floats, faces: Pixels, edge: Floats) -> tuple[Floats, Floats, Floats]:
        """The colour, the share of ink, and the engraving's pull on the normal."""
        style = self.style
        (ink, slope_across, slope_down), across, down, radius = self._marks(points, faces)
        vein = np.zeros_like(ink)
        if style.marbling:
            swirl = self._noise(points, self.rng.uniform(6, 45), -2.5)
            vein += style.marbling * (0.5 + 0.5 * np.sin(swirl * self.rng.uniform(0.8, 3.5)))
        if style.blend:
            side = unit(self.rng.normal(size=3)) @ points + 0.15 * self._noise(points, 15, -2.5)
            vein += style.blend * np.clip(side * self.rng.uniform(3, 25), 0, 1)
        if style.speckle:
            grains = self._noise(points, self.rng.uniform(35, 110), -0.5)
            vein += style.speckle * np.clip((grains - self.rng.uniform(0.2, 1.4)) * 3, 0, 1)
        if style.panel:
            vein += np.clip((style.panel - radius) * self.tile, 0, 1)
        if style.trim:
            ink = np.maximum(ink, np.clip((style.trim - edge) * self.tile, 0, 1))
        if style.filigree:
            curls = np.clip(np.sin(self._noise(points, 40, -2.5) * 5) * 2, 0, 1)
            ink = np.maximum(ink, curls * (edge < style.trim + style.filigree))
        body, paint = _column(style.body), _column(style.ink)
        albedo = body + (_column(style.vein) - body) * np.minimum(vein, 1)
        if style.accent:
            paint = np.where((faces == 0) | (faces == 3), _column(style.accent), paint)
        if style.ripple:
            slope_across, slope_down = (
                slope + style.ripple * self._noise(points, 12, -3) for slope in (slope_across, slope_down)
            )
        return albedo + (paint - albedo) * ink, ink, across * slope_across + down * slope_down

    def see_through(self, points: Floats, normals: Floats, ray: Floats, backdrop: Floats) -> Floats:
        """What a clear die shows of its far faces and of the floor."""
        bent = _unit_columns(ray[:, None] * 0.67 - normals * 0.36)
        heading = self.shape.normals @ bent
        depths = self.shape.inradius - self.shape.normals @ points
        distances = np.where(heading > 0, depths / np.maximum(heading, 1e-3), np.inf)
        distance, faces = distances.min(axis=0), distances.argmin(axis=0)
        far_ink = self._marks((points + bent * distance) * self.rng.uniform(1, 1.3), faces)[0][0]
        far_ink = cv2.GaussianBlur(
            far_ink.reshape(self.grid), (0, 0), self.tile * self.rng.uniform(0.005, 0.04)
        )
        tint = _column(self.style.body)
        glow = tint * (0.35 + backdrop / 300) * (0.75 + 0.12 * (faces % 3).astype(np.float32))
        # The deeper the dye, the more the far marks take its colour, and the brighter they may be.
        strength, depth = self.rng.uniform(0.15, 0.7), self.rng.random()
        undyed = 0.25 * (1 - depth)
        ghost = _column(self.style.ink) * (undyed + (1 - undyed) * tint / max(*self.style.body, 1)) * 0.8
        glow *= 1 - 0.4 * depth
        return np.asarray(glow + (ghost - glow) * far_ink.ravel() * strength * (1 + 0.5 * depth), np.float32)

    def streak(self, points: Floats, normals: Floats) -> Floats:
        """A lamp or window mirrored in the die: a band or a blot, with a ragged edge."""
        rng = self.rng
        along, over = unit(rng.normal(size=(2, 3))) @ (points + normals * 0.4) - rng.uniform(
            -0.4, 0.4, (2, 1)
        )
        width = math.exp(rng.uniform(-3.5, -0.9))
        reach = np.hypot(along / width, over / rng.uniform(0.1, 1.2)) + 0.15 * self._noise(points, 50, -1.5)
        return np.asarray(np.clip((1.2 - reach) * rng.uniform(0.8, 4), 0, 1), np.float32)

    def _marks(self, points: Floats, faces: Pixels) -> tuple[Floats, Floats, Floats, Floats]:
        across, down = self.shape.across.T.take(faces, axis=1), self.shape.down.T.take(faces, axis=1)
        u, v = ((axis * points).sum(axis=0) / self.shape.face_width for axis in (across, down))
        x, y = (np.clip((w + 0.5) * self.tile - 0.5, 0, self.tile - 1) for w in (u, v))
        found = self._sample(markings(self.style, self.tile), x, y + faces * self.tile)
        return found.reshape(-1, 3).T, across, down, np.hypot(u, v)

    def _noise(self, points: Floats, scale: float, roughness: float) -> Floats:
        axes = ALONG_A_DIAGONAL + self.rng.normal(0, 0.15, (2, 3))
        x, y = axes * scale @ points + self.rng.uniform(0, SIDE, (2, 1))
        return self._sample(noise(roughness), x, y).ravel()

    def _sample(self, texture: Floats, x: Pixels, y: Pixels) -> Floats:
        xs, ys = (w.astype(np.float32).reshape(self.grid) for w in (x, y))
        return np.asarray(
            cv2.remap(texture, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP), np.float32
        )


def _enter(shape: Solid, style: Style, origins: Floats, ray: Floats) -> tuple[Floats, Pixels, Floats]:
    """Where each ray meets the die, on which face, and how far it would travel inside."""
    heading = shape.normals @ ray
    heading[np.abs(heading) < 1e-4] = 1e-4
    distances = (shape.inradius - shape.normals @ origins) / heading[:, None]
    front = np.flatnonzero(heading < 0)
    faces = front[distances[front].argmax(axis=0)]
    nearest = -(ray @ origins)
    half_chord = np.sqrt(np.maximum(style.ball**2 - (origins * origins).sum(axis=0) + nearest**2, 0))
    near = np.maximum(distances[front].max(axis=0), nearest - half_chord)
    far = np.minimum(distances[heading > 0].min(axis=0), nearest + half_chord)
    return origins + ray[:, None] * near, faces, far - near


def _rounded_normals(shape: Solid, style: Style, points: Floats) -> tuple[Floats, Floats]:
    """Normals that curve over the edges, and roughly how far each point is from an edge."""
    heights = shape.normals @ points - shape.inradius
    radius = np.sqrt((points * points).sum(axis=0))
    outwards = np.maximum(radius - style.ball + style.bevel * 0.5, 0) * 2 / radius
    normals = shape.normals.T @ np.maximum(heights + style.bevel, 0) + points * (outwards + 1e-4)
    edge = -np.partition(heights, -2, axis=0)[-2] if style.trim or style.filigree else radius
    return _unit_columns(normals), edge


def _shine(
    albedo: Floats, normals: Floats, points: Floats, ray: Floats, lamp: Floats, style: Style, light: Light
) -> Floats:
    facing = -(ray @ normals)
    # The lamp is near, so its reflection moves across a flat face.
    mirrored = _unit_columns(ray[:, None] + 2 * facing * normals + points * 0.15)
    aim = lamp @ mirrored
    colour = albedo * (light.ambient + (1.1 - light.ambient) * np.maximum(lamp @ normals, 0))
    if style.metal:
        room = np.sin(mirrored[0] * 4 + style.seed % 7) * np.cos(mirrored[1] * 3 + mirrored[2] * 5)
        colour *= 1 + style.metal * (0.55 * room + 0.4 * aim - 0.2)
    glint = np.exp((aim - 1) * (8 + 50 * style.gloss)) * 300 + (1 - np.clip(facing, 0, 1)) ** 3 * 70
    if light.mirrored:
        glint += np.clip((aim - 0.985) * 200, 0, 1) * 180 * light.mirrored
    return np.asarray(colour + glint * style.gloss, np.float32)


def outline(pose: Pose, style: Style) -> Floats:
    """Points in the picture whose convex hull is the die's silhouette."""
    shape = solid(style.sides)
    rounding = style.bevel * 0.7
    core = pose.project(shape.corners * (1 - rounding / shape.inradius))
    return np.asarray((core[:, None] + RING * rounding * pose.size).reshape(-1, 2), np.float32)


def _window(picture: Pixels, points: Floats, margin: float) -> Window | None:
    left, top = np.maximum(points.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.minimum(points.max(axis=0) + margin + 1, picture.shape[1::-1]).astype(int)
    return (slice(top, bottom), slice(left, right)) if left < right and top < bottom else None


def _fill(points: Floats, window: Window) -> Floats:
    rows, columns = window
    mask = np.zeros((rows.stop - rows.start, columns.stop - columns.start), np.uint8)
    hull = cv2.convexHull(((points - (columns.start, rows.start)) * 2**SUBPIXEL_BITS).astype(np.int32))
    cv2.fillConvexPoly(mask, hull, (255,), cv2.LINE_AA, SUBPIXEL_BITS)
    return np.divide(mask, 255, dtype=np.float32)


def _column(colour: Colour) -> Floats:
    return np.array(colour, np.float32)[:, None]


def _unit_columns(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=0) + 1e-12), np.float32)
