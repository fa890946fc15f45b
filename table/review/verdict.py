"""From face counts to a verdict that a player can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from table.review import statistics
from table.review.statistics import FAIR, LEVEL

# Below twenty a face, even a die that shows 6 twice as often as it should would pass too often.
FEWEST_THROWS = 120
STRONG_EVIDENCE = 0.001

Finding = Literal["too-few", "fair", "suspect", "biased"]
HEADLINES: dict[Finding, str] = {
    "too-few": "Too few rolls to tell",
    "fair": "No sign of bias",
    "suspect": "Possibly biased",
    "biased": "Very likely biased",
}


@dataclass(frozen=True)
class Face:
    value: int
    count: int
    share: float
    low: float  # the 95% interval of the share
    high: float


@dataclass(frozen=True)
class Verdict:
    faces: tuple[Face, ...]
    finding: Finding
    explanation: str
    p_value: float | None = None  # of the test that decided; none where there were too few throws to run it

    @property
    def throws(self) -> int:
        return sum(face.count for face in self.faces)

    @property
    def headline(self) -> str:
        return HEADLINES[self.finding]

    @property
    def chi_square(self) -> float:
        return statistics.chi_square([face.count for face in self.faces])

    @property
    def detectable_share(self) -> float:
        return statistics.detectable_share(self.throws)


def judge_look(counts: Sequence[int]) -> Verdict:
    """The chi-square test, for dice pooled by their look. `counts` holds at least one throw."""
    if sum(counts) < FEWEST_THROWS:
        return Verdict(_faces(counts), "too-few", f"A verdict needs {FEWEST_THROWS - sum(counts)} more.")
    furthest = max(counts, key=lambda count: abs(count - sum(counts) * FAIR))
    return _verdict(
        counts, counts.index(furthest) + 1, statistics.chi_square_tail(statistics.chi_square(counts))
    )


def judge_one_die(counts: Sequence[int]) -> Verdict:
    """The oddest-face test, for one die thrown a number of times that was fixed beforehand."""
    return _verdict(counts, *statistics.oddest_face(counts))


def _verdict(counts: Sequence[int], odd_face: int, p: float) -> Verdict:
    faces = _faces(counts)
    if p >= LEVEL:
        return Verdict(faces, "fair", "The differences between faces are no more than chance gives.", p)
    odd = f"The {odd_face} came up {faces[odd_face - 1].share:.1%} of the time, against a fair {FAIR:.1%}."
    if p < STRONG_EVIDENCE:
        return Verdict(faces, "biased", f"{odd} Fair dice stray so far less than once in 1,000 tests.", p)
    return Verdict(faces, "suspect", f"{odd} Fair dice stray so far about once in {1 / p:.0f} tests.", p)


def _faces(counts: Sequence[int]) -> tuple[Face, ...]:
    total = sum(counts)
    return tuple(
        Face(value, count, count / total, *statistics.wilson_interval(count, total))
        for value, count in enumerate(counts, start=1)
    )
