"""One session in figures.

Luck is measured on each roll's first throw, before any trade, raised tier or resistance. Those are choices,
and since mostly failures are resisted, final results would beat the odds even with fair dice.
"""

import math
import sqlite3
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from rules.house import HouseRules
from rules.names import OUTCOMES, SUCCESSES, Outcome
from rules.odds import odds
from table.review import history
from table.review.history import Session
from table.review.log import COUNTED, rules_of
from table.snapshot import RollView

POINTS: dict[Outcome, int] = {"critical-failure": -1, "failure": 0, "mixed": 1, "full": 2, "critical": 3}
LONGEST_TIMELINE = 120
MOST_NOTES = 100
# From how many standard deviations of luck each word is earned.
FORTUNES = {2: "Charmed", 0.75: "Lucky", -0.75: "About even", -2: "Unlucky", -math.inf: "Cursed"}


@dataclass
class Tally:
    """The rolls of one investigator, or of the whole table."""

    final: Counter[Outcome] = field(default_factory=Counter)
    thrown: Counter[Outcome] = field(default_factory=Counter)
    expected: dict[Outcome, float] = field(default_factory=lambda: dict.fromkeys(OUTCOMES, 0.0))
    variance: float = 0
    drive_spent: int = 0  # on their own rolls and on assists
    drive_back: int = 0
    resistances: int = 0

    @property
    def rolls(self) -> int:
        return self.final.total()

    @property
    def successes(self) -> int:
        return sum(self.final[outcome] for outcome in SUCCESSES)

    @property
    def points(self) -> int:
        return sum(POINTS[outcome] * count for outcome, count in self.thrown.items())

    @property
    def expected_points(self) -> float:
        return sum(POINTS[outcome] * count for outcome, count in self.expected.items())

    @property
    def luck(self) -> float:
        """How far the points are from those expected, in standard deviations."""
        return (self.points - self.expected_points) / math.sqrt(self.variance) if self.variance else 0

    @property
    def fortune(self) -> str:
        return next(fortune for least, fortune in FORTUNES.items() if self.luck >= least)

    def add(self, alike: sqlite3.Row) -> None:
        self.final[alike["outcome"]] += alike["rolls"]
        self.drive_spent += alike["drive_spent"]
        self.drive_back += alike["drive_back"]
        self.resistances += alike["rerolls"]
        if alike["first_outcome"]:
            self.thrown[alike["first_outcome"]] += alike["rolls"]
            chances, variance = _odds(alike["first_pool"], alike["rules"])
            self.variance += variance * alike["rolls"]
            for outcome, chance in chances.items():
                self.expected[outcome] += chance * alike["rolls"]


@dataclass(frozen=True)
class Roller:
    id: str | None  # None stands for the rolls that nobody claimed
    name: str | None
    tally: Tally
    successes_running: int  # the longest streaks
    failures_running: int


@dataclass(frozen=True)
class Recap:
    session: Session
    rules: HouseRules  # of its last roll, for the wording
    table: Tally
    rollers: list[Roller]  # luckiest first
    timeline: list[Outcome]  # the last results, oldest first
    noted: list[RollView]


def recap(db: sqlite3.Connection, session_id: int) -> Recap:
    session = history.session(db, session_id)
    table = Tally()
    tallies: dict[str | None, Tally] = {}
    for alike in db.execute(
        f"""SELECT investigator_id, first_pool, rules, first_outcome, outcome, count(*) AS rolls,
                sum(drive_spent) AS drive_spent, sum(drive_back) AS drive_back, sum(rerolls) AS rerolls
            FROM rolls WHERE session_id = ? AND {COUNTED}
            GROUP BY investigator_id, first_pool, rules, first_outcome, outcome""",
        [session_id],
    ):
        table.add(alike)
        tallies.setdefault(alike["investigator_id"], Tally()).add(alike)
    for helper, points in _assists(db, session_id):
        table.drive_spent += points
        tallies.setdefault(helper, Tally()).drive_spent += points
    rollers = [_roller(db, session_id, who, tally) for who, tally in tallies.items()]
    last = db.execute(
        f"SELECT outcome, rules FROM rolls WHERE session_id = ? AND {COUNTED} ORDER BY id DESC LIMIT ?",
        [session_id, LONGEST_TIMELINE],
    ).fetchall()
    return Recap(
        session,
        rules_of(last[0]["rules"] if last else ""),
        table,
        sorted(rollers, key=lambda roller: (roller.id is None, -roller.tally.luck)),
        [row["outcome"] for row in reversed(last)],
        history.noted_rolls(db, session_id, MOST_NOTES),
    )


def _assists(db: sqlite3.Connection, session_id: int) -> list[tuple[str, int]]:
    """The drive that each helper spent on other people's rolls."""
    return db.execute(
        f"""SELECT json_extract(entry.value, '$.account.investigator_id'),
                -sum(json_extract(entry.value, '$.due'))
            FROM roll_records INDEXED BY records_with_assists
            CROSS JOIN rolls USING (id) CROSS JOIN json_each(record, '$.ledger') AS entry
            WHERE instr(record, '"assist"') AND session_id = ? AND {COUNTED}
                AND json_extract(entry.value, '$.account.reason') = 'assist'
            GROUP BY 1""",
        [session_id],
    ).fetchall()


def _roller(db: sqlite3.Connection, session_id: int, investigator_id: str | None, tally: Tally) -> Roller:
    if not tally.rolls:  # they only assisted
        sheet = db.execute("SELECT json_extract(sheet, '$.name') FROM sheets WHERE id = ?", [investigator_id])
        return Roller(investigator_id, next(sheet, ["A former investigator"])[0], tally, 0, 0)
    theirs = f"FROM rolls WHERE session_id = ? AND investigator_id IS ? AND {COUNTED}"
    (name,) = db.execute(
        f"SELECT investigator FROM rolls WHERE id = (SELECT max(id) {theirs})", [session_id, investigator_id]
    ).fetchone()
    # One digit a roll, 1 for a success: far quicker to fetch than a row each.
    (results,) = db.execute(
        f"SELECT group_concat(outcome IN {SUCCESSES}, '') FROM (SELECT outcome {theirs} ORDER BY id)",
        [session_id, investigator_id],
    ).fetchone()
    return Roller(investigator_id, name, tally, _longest(results.split("0")), _longest(results.split("1")))


def _longest(runs: Iterable[str]) -> int:
    return max(map(len, runs))


@cache
def _odds(pool: int, switches: str) -> tuple[dict[Outcome, float], float]:
    """The chance of each outcome, and the variance of the points."""
    chances = {outcome: float(chance) for outcome, chance in odds(pool, rules_of(switches)).items()}
    mean = sum(POINTS[outcome] * chance for outcome, chance in chances.items())
    return chances, sum((POINTS[outcome] - mean) ** 2 * chance for outcome, chance in chances.items())
