"""Sifts the networks' opinions: which are dice, which are clutter, and which are one die seen twice."""

import math

from vision import lie
from vision.classifier import Opinion
from vision.finder import Spot

# Confidence in a value.
SURE, PLAIN = 0.92, 0.99
# Evidence that something is a d6.
WORTH_STUDYING, LIKELY_A_DIE, SURELY_A_DIE, PLAINLY_A_DIE = -3.0, 0.8, 2.3, 3.5
CLUTTER = 2  # things that looked like dice and were not
ONE_BODY = 0.55  # in edges between centres


def evidence(opinion: Opinion) -> float:
    """That this is a d6, in log odds. The finder saw its surroundings, and the classifier its detail."""
    return _log_odds(opinion.d6) + _log_odds(opinion.spot.score)


def is_clear(opinion: Opinion) -> bool:
    return opinion.confidence > PLAIN and opinion.stacked < lie.PERHAPS_STACKED


def is_plain(opinion: Opinion) -> bool:
    return is_clear(opinion) and opinion.d6 > SURE and evidence(opinion) > PLAINLY_A_DIE


def is_cluttered(spots: list[Spot], dice: list[Opinion]) -> bool:
    things = [die.spot for die in dice]
    for spot in spots:
        if all(
            math.dist((spot.x, spot.y), (other.x, other.y)) > max(spot.size, other.size) for other in things
        ):
            things.append(spot)
    return len(things) - len(dice) >= CLUTTER


def without_clutter(dice: list[Opinion], width: int, height: int) -> list[Opinion]:
    """A thing that cannot be read, or does not lie as the dice do, needs more evidence that it is one."""
    return [
        die
        for die, lean in zip(dice, lie.leans(dice, width, height), strict=True)
        if evidence(die) > SURELY_A_DIE or (die.confidence > SURE and lean <= lie.COCKED)
    ]


def one_for_each_die(opinions: list[Opinion]) -> list[Opinion]:
    dice: list[Opinion] = []
    for opinion in sorted(
        opinions, key=lambda each: (each.confidence + each.logo > SURE, evidence(each)), reverse=True
    ):
        if not any(_same_die(opinion, die) for die in dice):
            dice.append(opinion)
    return dice


def part_of(spot: Spot, die: Opinion) -> bool:
    """Whether the spot is one of this die's pips, corners or side faces."""
    size = die.spot.size
    return abs(complex(spot.x, spot.y) - die.body) < size * (0.8 if spot.size < 0.6 * size else 0.45)


def _same_die(opinion: Opinion, better: Opinion) -> bool:
    """A cocked die shows two or three faces, each a likely top, but they share one body."""
    return (
        opinion.spot.overlaps(better.spot)
        or abs(opinion.body - better.body) < ONE_BODY * better.spot.size
        or (opinion.d6 < SURE and part_of(opinion.spot, better))
    )


def _log_odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3))
