"""The few distributions that the dice statistics need. Six faces give them closed forms, so no scipy."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from statistics import NormalDist

FACES = 6
FAIR = 1 / FACES
LEVEL = 0.05
POWER = 0.8

_DEGREES = FACES - 1
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)
# A loaded die is the usual worry, so most of the false alarms allowed go to faces that come up too often.
_SHARE_OF_LEVEL_FOR_EXCESS = 0.8


def chi_square(counts: Sequence[int]) -> float:
    """Pearson's statistic of the face counts against a fair die."""
    expected = sum(counts) / FACES
    return sum((count - expected) ** 2 for count in counts) / expected


def chi_square_tail(statistic: float, degrees: int = _DEGREES) -> float:
    """The chance of this statistic or a larger one, for an odd number of degrees of freedom."""
    half = statistic / 2
    tail = math.erfc(math.sqrt(half))
    term = 2 * math.sqrt(half / math.pi) * math.exp(-half)
    for step in range(degrees // 2):
        tail += term
        term *= half / (step + 1.5)
    return min(tail, 1.0)


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    centre = count + _Z**2 / 2
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4)
    return max(0.0, (centre - reach) / (total + _Z**2)), min(1.0, (centre + reach) / (total + _Z**2))


def detectable_share(throws: int) -> float:
    """How often one face must come up for chi-square to notice four times in five, in so many throws."""
    return min(1.0, FAIR + math.sqrt(_needed_shift() * FAIR * (1 - FAIR) / throws))


def oddest_face(counts: Sequence[int]) -> tuple[int, float]:
    """The face whose count is hardest to explain, and its exact binomial p-value, allowing for six faces.

    Against one loaded face this is sharper than chi-square, which spreads its attention over all six.
    """
    chances = _binomial(sum(counts))
    most, fewest = max(counts), min(counts)
    p, count = min(
        (sum(chances[most:]) / _SHARE_OF_LEVEL_FOR_EXCESS, most),
        (sum(chances[: fewest + 1]) / (1 - _SHARE_OF_LEVEL_FOR_EXCESS), fewest),
    )
    return counts.index(count) + 1, min(1.0, FACES * p)


@cache
def chance_to_catch(throws: int, share: float) -> float:
    """How often, at least, `oddest_face` flags a die that shows one face this share of the time."""
    tail, count = 0.0, throws
    while (tail := tail + _binomial(throws)[count]) * FACES < LEVEL * _SHARE_OF_LEVEL_FOR_EXCESS:
        count -= 1
    return sum(_binomial(throws, share)[count + 1 :])


@cache
def _binomial(throws: int, share: float = FAIR) -> tuple[float, ...]:
    """The chance of each count of one face, from none to every throw."""
    return tuple(
        math.exp(
            math.lgamma(throws + 1)
            - math.lgamma(count + 1)
            - math.lgamma(throws - count + 1)
            + count * math.log(share)
            + (throws - count) * math.log1p(-share)
        )
        for count in range(throws + 1)
    )


@cache
def _needed_shift() -> float:
    """The non-centrality at which the chi-square test has the wanted power."""
    critical = _solve(lambda statistic: LEVEL - chi_square_tail(statistic))

    def power(shift: float) -> float:
        # A non-central chi-square is a Poisson mixture of central ones.
        weights = [math.exp(-shift / 2) * (shift / 2) ** n / math.factorial(n) for n in range(40)]
        return sum(weight * chi_square_tail(critical, _DEGREES + 2 * n) for n, weight in enumerate(weights))

    return _solve(lambda shift: power(shift) - POWER)


def _solve(rising: Callable[[float], float], low: float = 0, high: float = 30) -> float:
    for _ in range(30):
        middle = (low + high) / 2
        low, high = (middle, high) if rising(middle) < 0 else (low, middle)
    return high
