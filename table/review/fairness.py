"""Are the dice fair, and how well are they read?"""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from table.review.log import COUNTED, LEFT_OUT
from table.review.statistics import FACES
from table.review.verdict import Verdict, judge_look

# A die that the camera saw land, whose face is not in doubt. One that a resistance rerolled still landed.
FAIRLY_THROWN = (
    "throw_id IS NOT NULL AND standing = 'counted' AND (confirmed OR (doubt IS NULL AND kind_sure))"
)
# All that the camera saw, but for the dice that it read surely and rightly, and that count.
NOT_PLAIN = (
    "throw_id IS NOT NULL AND (standing != 'counted' OR doubt IS NOT NULL OR NOT kind_sure OR corrected)"
)
CORRECTED = f"{NOT_PLAIN} AND corrected"


@dataclass(frozen=True)
class ReaderRecord:
    read: int
    unsure: int
    corrected: int
    corrected_though_sure: int
    added: int  # by hand, to a roll that the camera read
    taken_out: int


@dataclass(frozen=True)
class Fairness:
    looks: dict[str, Verdict]  # most thrown first
    reader: ReaderRecord


def fairness(db: sqlite3.Connection) -> Fairness:
    counts = _face_counts(db)
    looks = sorted(counts, key=lambda look: -sum(counts[look]))
    return Fairness(
        {look: judge_look(counts[look]) for look in looks if any(counts[look])},
        _reader_record(db, sum(map(sum, counts.values()))),
    )


def _face_counts(db: sqlite3.Connection) -> dict[str, list[int]]:
    # Counting all from the index, then taking the few left out away, spares a join for every die.
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * FACES)
    for look, value, count in db.execute(
        f"""SELECT look, value, count(*) FROM dice WHERE {FAIRLY_THROWN} GROUP BY look, value
            UNION ALL
            SELECT look, value, -count(*) FROM dice
            WHERE {FAIRLY_THROWN} AND roll_id IN (SELECT id FROM rolls WHERE {LEFT_OUT})
            GROUP BY +look, value"""
    ):
        counts[look][value - 1] += count
    return counts


def _reader_record(db: sqlite3.Connection, fairly_thrown: int) -> ReaderRecord:
    others, unsure, corrected, though_sure = db.execute(
        f"""SELECT count(*) FILTER (WHERE NOT ({FAIRLY_THROWN})),
                count(*) FILTER (WHERE doubt IS NOT NULL OR NOT kind_sure),
                count(*) FILTER (WHERE corrected),
                count(*) FILTER (WHERE corrected AND doubt IS NULL AND kind_sure)
            FROM dice INDEXED BY dice_not_plain
            WHERE {NOT_PLAIN} AND standing IN ('counted', 'replaced')
                AND +roll_id NOT IN (SELECT id FROM rolls WHERE {LEFT_OUT})"""
    ).fetchone()
    added, taken_out = db.execute(
        f"""SELECT count(*) FILTER (WHERE command = 'add-die'), count(*) FILTER (WHERE command = 'remove-die')
            FROM events CROSS JOIN rolls ON rolls.id = roll_id
            WHERE command IN ('add-die', 'remove-die') AND source = 'camera' AND {COUNTED}"""
    ).fetchone()
    return ReaderRecord(fairly_thrown + others, unsure, corrected, though_sure, added, taken_out)
