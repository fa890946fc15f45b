"""Faces that show a logo, recognised by their likeness to one that was corrected."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from vision.classifier import Classifier, Opinion
from vision.crops import cut, placing
from vision.finder import Spot
from vision.frame import Pixels
from vision.network import Floats
from vision.pictures import load_picture, to_jpeg

LEAST_LOGO = 0.02  # no lesson can change a face that is less likely than this to be a logo
ALIKE, SAME = 0.45, 0.7
CLEARLY_NEARER = 0.15
# Part of the stored format: a portrait spans this many of its die's edges.
PORTRAIT_EDGES, PORTRAIT_SIDE = 2.4, 112
TURNS = range(0, 360, 45)


@dataclass(frozen=True)
class Logo:
    value: int
    portrait: str


def portrait(pixels: Pixels, opinion: Opinion) -> str:
    """A possible logo, as a JPEG in base 64. Unlike a signature, it outlives a change of weights."""
    if opinion.logo < LEAST_LOGO:
        return ""
    spot = opinion.spot
    crop = cut(pixels, placing(spot.x, spot.y, spot.size * PORTRAIT_EDGES, PORTRAIT_SIDE), PORTRAIT_SIDE)
    return base64.b64encode(to_jpeg(crop)).decode()


class Recogniser:
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier
        self._signature = lru_cache(maxsize=256)(self._sign)

    def recognise(self, opinion: Opinion, logos: Sequence[Logo]) -> tuple[int, bool] | None:
        """The value of the taught logo that this is, and whether that is sure."""
        if opinion.logo < LEAST_LOGO or not logos:
            return None
        likeness: dict[int, float] = {}
        for logo in logos:
            alike = float(_unit(opinion.signature) @ self._signature(logo.portrait))
            likeness[logo.value] = max(likeness.get(logo.value, -1), alike)
        value = max(likeness, key=likeness.__getitem__)
        best = likeness.pop(value)
        sure = best > max(SAME, max(likeness.values(), default=-1) + CLEARLY_NEARER)
        return (value, sure) if best > ALIKE else None

    def _sign(self, portrait: str) -> Floats:
        pixels = load_picture(io.BytesIO(base64.b64decode(portrait)))
        middle = (len(pixels) - 1) / 2
        spot = Spot(middle, middle, len(pixels) / PORTRAIT_EDGES, 1)
        looks = [look for degrees in TURNS for look in self._classifier.look(pixels, [spot], degrees)]
        return _unit(np.mean([_unit(look.signature) for look in looks], axis=0))


def _unit(signature: Floats) -> Floats:
    return np.asarray(signature / np.linalg.norm(signature))
