"""A tray in motion, for the demo and for tests. Every action yields frames, and happens as they are taken."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.frame import Pixels
from vision.render.dice import draw_body, draw_shadow
from vision.render.props import Decoy, draw_decoy, draw_hand
from vision.render.scene_motion import Attitude, Cube, Path, separate, slide, tumble
from vision.render.scene_tray import WALL, draw_tray
from vision.render.styles import BLACK, BLUE, GOLD, IVORY, RED

Shot = tuple[float, Pixels]  # seconds, and the picture
Shots = Iterator[Shot]

STYLES = {"": IVORY, "g": GOLD, "r": RED, "b": BLUE, "k": BLACK}
EDGE = 0.07  # a die's, as a share of the picture's long side
GRIP = 2.2  # die edges from the fingertips back to a die that the hand hides


class Scene:
    """Dice are named as in "3 6 g5": ivory, or with a letter gold, red, blue or black (k).

    Places are complex numbers, x + yj, in pixels.
    """

    def __init__(self, seed: int = 0, fps: float = 30, size: tuple[int, int] = (640, 480)) -> None:
        self.seconds = 0.0
        self.dice: list[Cube] = []
        self.lying: list[Cube] = []  # those at rest in the latest picture
        self.rested_at = 0.0  # when the last die of the latest throw stopped
        self.edge = EDGE * max(size)
        self._fps = fps
        self._size = complex(*size)
        self._rng = np.random.default_rng(seed)
        self._tray = draw_tray(*size)
        self._decoys: list[tuple[Decoy, complex, float]] = []
        self._brightness = 1.0
        self._layer: tuple[object, Pixels] = (None, self._tray)

    def wait(self, seconds: float) -> Shots:
        picture = self._picture()
        for _ in self._progress(seconds):
            yield self.seconds, picture

    def throw(
        self,
        dice: str,
        *,
        spin: float = 0.0,
        cocked: bool = False,
        stacked: bool = False,
        knock: bool = False,
        by_hand: bool = False,
        places: Sequence[complex] = (),
    ) -> Shots:
        """Dice tumble in, to these `places` or to free ones.

        The last may `spin` for some seconds, end `cocked` or `stacked` on the first, or `knock` an old die.
        """
        rng, edge = self._rng, self.edge
        thrown = self._new(dice, places)
        mouth = self._size.real * rng.uniform(0.4, 0.6) + (self._size.imag - edge if by_hand else -edge) * 1j
        paths: dict[Cube, Path] = {}
        for order, cube in enumerate(thrown):
            start = mouth + (order % 3 - 1) * edge * 1.2
            delay = 0.05 * order + rng.uniform(0, 0.04)
            last = cube is thrown[-1]
            cube.tilt = 0.65 if cocked and last else 0.0
            if stacked and last:
                perch = cmath.rect(edge * rng.uniform(0.2, 0.45), rng.uniform(0, math.tau))
                cube.place, cube.height = thrown[0].place + perch, 1.0
                delay = max(delay, paths[thrown[0]].ends - 0.25)
            if knock and last:
                struck = self.dice[0]
                cube.place = struck.place + 0.6j * edge
                paths[struck] = self._sent_rolling(struck, self._free_place(), delay + 0.3)
            paths[cube] = tumble(cube, start, edge, rng, delay, spin if last else 0.0)
        length = max(path.ends for path in paths.values())
        began = self.seconds
        self.rested_at = began + length
        for _ in self._progress(length + 0.5 / self._fps):
            elapsed = self.seconds - began
            hand = mouth - (1.2 - 16 * elapsed**2) * edge * 1j if by_hand else None
            yield self.seconds, self._picture(paths, elapsed, hand)

    def take(self, dice: Sequence[Cube] | None = None) -> Shots:
        """A hand gathers these dice, or all of them."""
        cubes = sorted(self.dice if dice is None else dice, key=lambda cube: cube.place.real)
        yield from self._visit([cube.place for cube in cubes], lambda stop: self.dice.remove(cubes[stop]))

    def set_down(self, dice: str, places: Sequence[complex] = ()) -> Shots:
        cubes = self._new(dice, places)
        del self.dice[-len(cubes) :]
        yield from self._visit([cube.place for cube in cubes], lambda stop: self.dice.append(cubes[stop]))

    def turn(self, cube: Cube, value: int) -> Shots:
        def turn_over(_: int) -> None:
            cube.value, cube.angle, cube.tilt = value, cube.angle + 0.5, 0.0

        yield from self._visit([cube.place], turn_over)

    def leave(self, decoy: Decoy | None) -> Shots:
        """A hand leaves something that is not a d6 in a corner, in place of whatever it left before."""
        corner = (WALL * self._size.imag + self.edge) * (1 + 1j)
        things = [(decoy, corner + 3.5 * self.edge * (decoy == "pencil"), 0.0)] if decoy else []
        return self._visit([corner + self.edge], lambda _: setattr(self, "_decoys", things))

    def hover(self, seconds: float = 0.6, *, shadow_only: bool = False) -> Shots:
        """A hand sways over the tray, or outside the picture so that only its shadow is seen."""
        middle = self._size / 2
        stops = [
            middle + complex(*self._rng.normal(0, 1.5 * self.edge, 2)) for _ in range(round(seconds / 0.2))
        ]
        return self._visit(stops, lambda _: None, shadow_only)

    def bump(self, strength: float = 0.4) -> Shots:
        """The camera rocks and the dice skid by about `strength` edges."""
        push = cmath.rect(strength * self.edge, self._rng.uniform(0, math.tau))
        paths = {cube: slide(cube, push * self._rng.uniform(0.7, 1.1), self._rng) for cube in self.dice}
        began = self.seconds
        for done in self._progress(0.4):
            picture = self._picture(paths, self.seconds - began)
            rock = push * 0.4 * (1 - done) * math.sin(done * 20)
            shift = np.array([[1, 0, rock.real], [0, 1, rock.imag]])
            size = picture.shape[1::-1]
            yield self.seconds, cv2.warpAffine(picture, shift, size, borderMode=cv2.BORDER_REPLICATE)

    def relight(self, brightness: float, seconds: float = 0.0) -> Shots:
        before = self._brightness
        for done in self._progress(seconds):
            self._brightness = before + (brightness - before) * done
            yield self.seconds, self._picture()

    def _progress(self, seconds: float) -> Iterator[float]:
        frames = max(1, math.ceil(seconds * self._fps))
        for frame in range(1, frames + 1):
            self.seconds += 1 / self._fps
            yield frame / frames

    def _new(self, dice: str, places: Sequence[complex]) -> list[Cube]:
        named = [(int(name[-1]), STYLES[name[:-1]]) for name in dice.split()]
        for value, style in named:
            self.dice.append(Cube(value, style, self._free_place(), self._rng.uniform(0, math.tau)))
        cubes = self.dice[-len(named) :]
        for cube, place in zip(cubes, places, strict=False):
            cube.place = place
        return cubes

    def _free_place(self) -> complex:
        margin = WALL * self._size.imag + self.edge
        low, high = (margin, margin + 1.8 * self.edge), (self._size.real - margin, self._size.imag - margin)
        places = self._rng.uniform(low, high, (60, 2)) @ (1, 1j)

        def room(place: complex) -> float:
            return min([1.7 * self.edge, *(abs(place - cube.place) for cube in self.dice)])

        return complex(max(places, key=room))

    def _sent_rolling(self, cube: Cube, place: complex, delay: float) -> Path:
        before = replace(cube)
        cube.place, cube.value = place, int(self._rng.integers(1, 7))
        return replace(tumble(cube, before.place, self.edge, self._rng, delay), waiting=before)

    def _visit(
        self, stops: Sequence[complex], act: Callable[[int], None], shadow_only: bool = False
    ) -> Shots:
        """A hand reaches in from below, acts at each stop in turn, and leaves."""
        if not stops:
            return
        tips = [stop - GRIP * self.edge * 1j for stop in stops]
        below = (self._size.imag + 2 * self.edge) * 1j
        route = [tips[0].real + below, *tips, tips[-1].real + below]
        for leg in range(len(route) - 1):
            for done in self._progress(0.2 if 0 < leg < len(tips) else 0.3):
                hand = route[leg] + (route[leg + 1] - route[leg]) * (3 - 2 * done) * done**2
                yield self.seconds, self._picture(hand=hand, shadow_only=shadow_only)
            if leg < len(tips):
                act(leg)

    def _picture(
        self,
        paths: dict[Cube, Path] | None = None,
        elapsed: float = 0.0,
        hand: complex | None = None,
        shadow_only: bool = False,
    ) -> Pixels:
        moving = {cube: path for cube, path in (paths or {}).items() if elapsed < path.ends}
        self.lying = [cube for cube in self.dice if cube not in moving]
        picture = self._at_rest(self.lying).copy()
        flying = [(cube, path.at(elapsed)) for cube, path in moving.items() if path.shows(elapsed)]
        self._draw(picture, separate(flying, self.lying, self.edge))
        if hand is not None:
            picture = self._shadowed(picture, hand - (0.9 + 0.9j) * self.edge)
            if not shadow_only:
                draw_hand(picture, hand.real, hand.imag, self.edge)
        return picture if self._brightness == 1 else cv2.convertScaleAbs(picture, alpha=self._brightness)

    def _at_rest(self, cubes: Sequence[Cube]) -> Pixels:
        key = ([(cube.value, cube.style, cube.place, cube.angle) for cube in cubes], self._decoys)
        if self._layer[0] != key:
            picture = self._tray.copy()
            for decoy, place, angle in self._decoys:
                draw_decoy(picture, decoy, place.real, place.imag, self.edge, angle)
            for height in (0, 1):
                self._draw(picture, [(cube, cube.at_rest()) for cube in cubes if cube.height == height])
            self._layer = key, picture
        return self._layer[1]

    def _draw(self, picture: Pixels, dice: Sequence[tuple[Cube, Attitude]]) -> None:
        poses = [(attitude.pose(self.edge, self._size), cube.style) for cube, attitude in dice]
        for pose, style in poses:
            draw_shadow(picture, pose, style)
        for pose, style in sorted(poses, key=lambda pair: pair[0].size):
            draw_body(picture, pose, style)

    def _shadowed(self, picture: Pixels, tip: complex) -> Pixels:
        height, width = picture.shape[:2]
        light = np.full((height // 8, width // 8, 3), 255, np.uint8)
        draw_hand(light, tip.real / 8, tip.imag / 8, self.edge / 8, skin=(170, 170, 170))
        return cv2.multiply(picture, cv2.resize(cv2.blur(light, (5, 5)), (width, height)), scale=1 / 255)
