"""How did the simulated dice land?"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import stats

from hardware.boards import CAMERAS
from hardware.checks import Finding
from hardware.optics import camera_view
from hardware.simulation import Rest, die_corners
from hardware.solids import polygon
from hardware.tower import FLOOR, Tower

FLAT_DEGREES = 3.0


def in_tray(t: Tower, die: Rest) -> bool:
    return bool(polygon(t.tray_outline).winding_number(die.centre[None, :2])[0])


def lies_flat(t: Tower, die: Rest) -> bool:
    """On the felt, not leaning and not on another die."""
    return in_tray(t, die) and die.tilt_degrees <= FLAT_DEGREES and die.centre[2] < FLOOR + die.size * 0.6


def _in_view(t: Tower, die: Rest, pool: Sequence[Rest]) -> bool:
    """Whole in every camera's picture, with no die lying over it. The tower hides none of the tray."""
    covered = any(
        other.centre[2] > die.centre[2] + die.size / 4
        and np.linalg.norm((other.centre - die.centre)[:2]) < die.size
        for other in pool
    )
    corners = die.centre + die_corners(die.size) @ die.rotation.T
    views = (camera_view(t, camera) for camera in CAMERAS)
    return not covered and all((((at := v.project(corners)) >= 0) & (at < v.pixels)).all() for v in views)


def findings(t: Tower, pools: Sequence[Sequence[Rest]]) -> Iterator[Finding]:
    dice = [die for pool in pools for die in pool]
    of = f"of {len(dice):,} dice"
    lost = [die for die in dice if not in_tray(t, die)]
    jammed = sum(die.centre[2] > FLOOR + die.size * 0.6 for die in lost)
    yield Finding("Jammed", of, jammed, at_most=0)
    yield Finding("Left the tray", of, len(lost) - jammed, at_most=0)
    good = sum(lies_flat(t, die) and _in_view(t, die, pool) for pool in pools for die in pool)
    yield Finding("Flat and in view", f"{good:,} {of}", 100 * good / len(dice), "%", at_least=99)

    counts = np.zeros((6, 6))
    for die in dice:
        counts[die.went_in - 1, die.value - 1] += 1
    same = f"{counts.trace():,.0f} land as they went in; chance gives {len(dice) / 6:,.0f}"
    independence = stats.chi2_contingency(counts).pvalue
    yield Finding("Face in against face out, chi-square p", same, independence, at_least=0.01)
    landed = counts.sum(axis=0)
    faces = ", ".join(f"{count:.0f}" for count in landed)
    yield Finding("Faces equally likely, chi-square p", faces, stats.chisquare(landed).pvalue, at_least=0.01)
