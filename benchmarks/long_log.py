"""A long log in seconds: some rolls are played on a real table, and their rows are repeated."""

import itertools
import json
import random
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from rules.names import ACTIONS, Kind
from table import commands as c
from table.errors import Refused
from table.storage.database import open_for_writing, transaction
from table.storage.folder import Folder
from table.table import Table

PLAYED = 250
NAMES = ("Kat Ashby", "Émile Roux", "Odile Marsh", "Bo Lindqvist")
LOOKS: dict[Kind, str] = {"standard": "dark green", "gilded": "gold"}
SECONDS_A_ROLL = 150
START = 1_800_000_000


def fill(folder: Path, rolls: int = 100_000, per_session: int = 80) -> None:
    """`folder` is new. Repeated rolls share the throws of those they repeat, and there are no photos."""
    played = min(rolls, PLAYED)
    ticks = itertools.count()
    with Table(None, monotonic=lambda: next(ticks), wall=lambda: START) as table:
        play(table, played)
        folder.mkdir(parents=True, exist_ok=True)
        with table.writing() as memory:
            image = memory.serialize()
    Folder(folder).database.write_bytes(image)
    with closing(open_for_writing(Folder(folder).database)) as db, transaction(db):
        _repeat(db, played, rolls)
        _date(db, per_session)


def play(table: Table, rolls: int, photo: c.Photo | None = None) -> None:
    """Declared and undeclared rolls, with some drive, assists, doubts, corrections, notes and voids."""
    chance, tracks = random.Random(7), itertools.count()
    drives = {drive: {"maximum": 6, "available": 6} for drive in ("nerve", "cunning", "intuition")}
    investigators = []
    for name in NAMES:
        ratings = {action: chance.randint(1, 3) for action in ACTIONS}
        sheet = {"name": name, "ratings": ratings, "gilded": chance.sample(ACTIONS, 3), "drives": drives}
        investigators.append(
            table.submit(c.CreateInvestigator.model_validate({"sheet": sheet})).investigator_id
        )

    def tap(command: type[c.Command], **fields: object) -> None:
        revision = {"revision": table.snapshot.revision} if "revision" in command.model_fields else {}
        with suppress(Refused):
            table.submit(command.model_validate(fields | revision))

    for number in range(rolls):
        if number % 5:
            who = chance.choice(investigators)
            tap(c.Declare, investigator_id=who, action=chance.choice(ACTIONS), drive=chance.choice((0, 0, 1)))
        if number % 10 == 1 and (declared := table.snapshot.armed):
            tap(
                c.Assist,
                declaration_id=declared.id,
                helper_id=chance.choice(investigators),
                drive="intuition",
            )
        pool: dict[Kind, int] = (
            armed.dice if (armed := table.snapshot.armed) else {"standard": chance.randint(3, 6)}
        )
        kinds = [kind for kind, count in pool.items() for _ in range(count)]
        dice = tuple(
            c.SeenDie(
                track=next(tracks),
                x=80 + 90 * place,
                y=200,
                size=60,
                value=chance.randint(1, 6),
                kind=kind,
                look=LOOKS[kind],
            )
            for place, kind in enumerate(kinds)
        )
        if number % 25 == 3:
            dice = (dice[0].model_copy(update={"doubt": "cocked"}), *dice[1:])
        landed = c.Landed(seconds=10.0 * number, since=10.0 * number - 1, new=dice, hand=True, photo=photo)
        roll_id = table.submit(landed).roll_id or 0
        if number % 25 == 3:
            tap(
                c.CorrectDie,
                roll_id=roll_id,
                die=table.roll(roll_id).dice[0].number,
                value=chance.randint(1, 6),
            )
        if number % 20 == 7:
            tap(c.NoteRoll, roll_id=roll_id, note="The lock gave way, and so did the floor.")
        if number % 50 == 9:
            tap(c.VoidRoll, roll_id=roll_id)


def _repeat(db: sqlite3.Connection, played: int, rolls: int) -> None:
    (events,) = db.execute("SELECT max(id) FROM events").fetchone()
    shifts = {
        "rolls": ("id", {"id": "id + :rolls", "revision": "revision + :events"}),
        "roll_records": ("id", {"id": "id + :rolls"}),
        "roll_throws": ("roll_id", {"roll_id": "roll_id + :rolls"}),
        "dice": ("roll_id", {"roll_id": "roll_id + :rolls"}),
        "events": ("roll_id", {"id": "id + :events", "request_id": "NULL", "roll_id": "roll_id + :rolls"}),
    }
    while played < rolls:
        values = {"rolls": played, "events": events, "last": min(played, rolls - played)}
        for name, (key, shifted) in shifts.items():
            columns = ", ".join(
                shifted.get(row["name"], row["name"]) for row in db.execute(f"PRAGMA table_info({name})")
            )
            db.execute(f"INSERT INTO {name} SELECT {columns} FROM {name} WHERE {key} <= :last", values)
        played, events = played + values["last"], 2 * events


def _date(db: sqlite3.Connection, per_session: int) -> None:
    """Numbers the sessions, and makes each record and the game's counters agree with the rows."""
    db.execute(f"UPDATE rolls SET session_id = 1 + (id - 1) / {per_session}, at = at + id * {SECONDS_A_ROLL}")
    db.execute(
        """UPDATE roll_records SET record = json_set(
               record, '$.id', rolls.id, '$.session_id', session_id, '$.at', at, '$.revision', revision)
           FROM rolls WHERE rolls.id = roll_records.id"""
    )
    db.execute("DELETE FROM sessions")
    db.execute("INSERT INTO sessions SELECT session_id, '', '', min(at), NULL FROM rolls GROUP BY session_id")
    last_roll, last_session, revision = db.execute(
        "SELECT max(id), max(session_id), (SELECT max(id) FROM events) FROM rolls"
    ).fetchone()
    game = {"revision": revision, "last_roll": last_roll, "last_session": last_session, "latest": last_roll}
    patch = {"game": game, "in_play": list(range(max(1, last_roll - 9), last_roll + 1))}
    db.execute("UPDATE game SET state = json_patch(state, ?)", [json.dumps(patch)])
