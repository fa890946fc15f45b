"""A test of one die alone. Its length is fixed first and nothing is shown until the end, because stopping
when the counts look odd would condemn many fair dice.

A test stores only where it starts. Its throws are read from the log, so corrections and voids carry over.
"""

import sqlite3
from dataclasses import dataclass
from typing import Literal, get_args

from table.commands.base import LARGEST_ID
from table.errors import NotFound, Refused
from table.review.log import COUNTED, last_roll_id
from table.review.statistics import FACES
from table.review.verdict import Verdict, judge_one_die

Length = Literal[300, 600, 1200]
LENGTHS: tuple[Length, ...] = get_args(Length)

# Doubt about the kind is no bar: the die on trial is often one that was never taught.
_FACE_KNOWN = "throw_id IS NOT NULL AND standing = 'counted' AND (confirmed OR doubt IS NULL)"


@dataclass(frozen=True)
class DieTest:
    id: int
    name: str
    throws: int
    done: int
    rolls: range  # the ids among which its throws lie
    verdict: Verdict | None
    interrupted_by: int | None  # a roll that shows that the game went on
    running: bool


def latest(db: sqlite3.Connection, most: int = 5) -> list[DieTest]:
    return [
        _follow(db, *row)
        for row in db.execute(
            "SELECT id, name, throws, after_roll, last_roll FROM die_tests ORDER BY id DESC LIMIT ?", [most]
        )
    ]


def start(db: sqlite3.Connection, name: str, throws: Length) -> None:
    if any(test.running for test in latest(db, 1)):
        raise Refused("A die is being tested already. Finish or abandon that test first.")
    now = last_roll_id(db)
    db.execute("UPDATE die_tests SET last_roll = ? WHERE last_roll IS NULL", [now])
    db.execute("INSERT INTO die_tests (name, throws, after_roll) VALUES (?, ?, ?)", [name, throws, now])


def abandon(db: sqlite3.Connection, test_id: int) -> None:
    if not any(test.id == test_id and not test.verdict for test in latest(db)):
        raise NotFound("There is no such unfinished test.")
    db.execute("DELETE FROM die_tests WHERE id = ?", [test_id])


def _follow(
    db: sqlite3.Connection, test_id: int, name: str, throws: int, after_roll: int, last_roll: int | None
) -> DieTest:
    counts, reached, interrupted_by = [0] * FACES, after_roll, None
    for roll_id, part_of_game, value in db.execute(
        f"""SELECT id, pool != 1 OR investigator_id IS NOT NULL,
                (SELECT value FROM dice WHERE roll_id = rolls.id AND {_FACE_KNOWN})
            FROM rolls WHERE id > ? AND id <= ? AND {COUNTED} AND source = 'camera' ORDER BY id""",
        [after_roll, LARGEST_ID if last_roll is None else last_roll],
    ):
        if part_of_game:
            interrupted_by = roll_id
            break
        reached = roll_id
        if value:
            counts[value - 1] += 1
        if sum(counts) == throws:
            break
    verdict = judge_one_die(counts) if sum(counts) == throws else None
    running = not verdict and not interrupted_by and last_roll is None
    rolls = range(after_roll + 1, reached + 1)
    return DieTest(test_id, name, throws, sum(counts), rolls, verdict, interrupted_by, running)
