"""Faces that show a logo, recognised by their likeness to one that was corrected."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.classifier import Opinion

LEAST_LOGO = 0.02  # a face less likely than this to be a logo has no signature, so no lesson can change it
ALIKE = 0.45
CLEARLY_NEARER = 0.15


@dataclass(frozen=True)
class Logo:
    value: int
    signature: tuple[float, ...]


def signature(opinion: Opinion) -> tuple[float, ...]:
    """A direction that stands for the design. Its length is the chance that the design is a logo at all."""
    if opinion.logo < LEAST_LOGO:
        return ()
    scaled = opinion.signature * opinion.logo / np.linalg.norm(opinion.signature)
    return tuple(round(part, 3) for part in scaled.tolist())


def recognise(seen: tuple[float, ...], logos: Sequence[Logo]) -> tuple[int, bool] | None:
    """The value of the taught logo that this is, and whether no other comes close."""
    likeness: dict[int, float] = {}
    for logo in logos:
        if seen and len(logo.signature) == len(seen):
            lengths = np.linalg.norm(seen) * np.linalg.norm(logo.signature)
            likeness[logo.value] = max(likeness.get(logo.value, -1), np.dot(seen, logo.signature) / lengths)
    if not likeness:
        return None
    value = max(likeness, key=likeness.__getitem__)
    best = likeness.pop(value)
    return (value, bool(best - max(likeness.values(), default=-1) > CLEARLY_NEARER)) if best > ALIKE else None
