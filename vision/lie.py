"""Whether dice lie flat and wholly in view."""

import statistics
from collections.abc import Sequence

import numpy as np

from vision.classifier import Opinion
from vision.die import Doubt

IN_VIEW = 0.4  # in edges from the face's centre: nearer to the picture's border, a pip may be out of view
STACKED, PERHAPS_STACKED = 0.6, 0.2
# The top of a stack is nearer the camera, so it looks this much larger than the other dice, and is likelier.
RAISED = (1.07, 1.25)
STACKED_IF_RAISED, PERHAPS_STACKED_IF_RAISED = 0.3, 0.08
COCKED = 0.33  # the difference in skew, roughly radians, from how a flat die would look in that place
PERHAPS_COCKED = 0.24  # worth a study, since a glance that is off centre misjudges a lean

# Views that a camera may have: how fast skew grows away from the picture's centre, and its upward tilt.
SPREADS = np.linspace(0, 1.2, 5)
UPRIGHT_TILTS = np.linspace(0, -1j, 8)


def is_worth_studying(die: Opinion, lean: float, dice: Sequence[Opinion]) -> bool:
    perhaps_stacked = die.stacked > PERHAPS_STACKED_IF_RAISED and _looks_raised(die, dice)
    return not die.studied and (lean > PERHAPS_COCKED or perhaps_stacked)


def doubt(die: Opinion, lean: float, dice: Sequence[Opinion], width: int, height: int) -> Doubt | None:
    spot = die.spot
    if min(spot.x, spot.y, width - spot.x, height - spot.y) < IN_VIEW * spot.size:
        return "cut-off"
    if die.stacked > STACKED or (die.stacked > STACKED_IF_RAISED and _looks_raised(die, dice)):
        return "stacked"
    return "cocked" if lean > COCKED else None


def _looks_raised(die: Opinion, dice: Sequence[Opinion]) -> bool:
    others = [other.spot.size for other in dice if other is not die]
    return bool(others) and RAISED[0] < die.spot.size / statistics.median(others) < RAISED[1]


def leans(dice: Sequence[Opinion], width: int, height: int) -> list[float]:
    """How far each die is from flat, in the view that explains the dice best.

    One die alone cannot tell a cocked die from a tilted camera. But flat dice all agree on the camera's tilt,
    and a lone witness is believed only if it says that the camera is upright.
    """
    if not dice:
        return []
    skews = np.array([die.skew for die in dice])
    places = np.array([complex(die.spot.x - width / 2, die.spot.y - height / 2) for die in dice]) / max(
        width, height
    )
    tilts = skews - SPREADS[:, None] * places
    views = np.hstack([np.tile(UPRIGHT_TILTS, (len(SPREADS), 1)), tilts])
    gaps = np.abs(tilts[:, None] - views[..., None])
    costs = np.minimum(gaps, COCKED).sum(axis=2) + 0.1 * np.abs(views)
    costs[:, len(UPRIGHT_TILTS) :] += COCKED
    return list(gaps.reshape(-1, len(dice))[costs.argmin()].tolist())
