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
# All but the dice that were read surely and rightly, and counted.
NOT_PLAIN = """throw_id IS NULL OR standing != 'counted' OR doubt IS NOT NULL OR NOT kind_sure
    OR value != read_value OR kind != read_kind"""
CORRECTED = "value != read_value OR kind != read_kind"


@dataclass(frozen=True)
class ReaderRecord:
    read: int
    unsure: int
    corrected: int
    corrected_though_sure: int
    missed: int  # added by hand to a roll that the camera read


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
            WHERE {FAIRLY_THROWN} AND roll_id IN (SELECT id FROM rolls WHERE {LEFT_OUT}) GROUP BY +look, value"""
    ):
        counts[look][value - 1] += count
    return counts


def _reader_record(db: sqlite3.Connection, fairly_thrown: int) -> ReaderRecord:
    others, unsure, corrected, though_sure, missed = db.execute(
        f"""SELECT count(throw_id) FILTER (WHERE NOT ({FAIRLY_THROWN})),
                count(throw_id) FILTER (WHERE doubt IS NOT NULL OR NOT kind_sure),
                count(throw_id) FILTER (WHERE {CORRECTED}),
                count(throw_id) FILTER (WHERE ({CORRECTED}) AND doubt IS NULL AND kind_sure),
                count(*) FILTER (WHERE throw_id IS NULL AND standing = 'counted')
            FROM dice INDEXED BY dice_not_plain
            WHERE ({NOT_PLAIN}) AND standing IN ('counted', 'replaced')
                AND +roll_id IN (SELECT id FROM rolls WHERE source = 'camera' AND {COUNTED})"""
    ).fetchone()
    return ReaderRecord(fairly_thrown + others, unsure, corrected, though_sure, missed)
