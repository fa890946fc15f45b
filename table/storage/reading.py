"""From rows back to the state, and the few look-ups that play needs."""

import json
import sqlite3
from dataclasses import dataclass

from rules.circle import Circle
from table.commands import Landed, Receipt
from table.commands.base import LARGEST_ID
from table.play.draft import CIRCLE_SHEET, SHEET
from table.record import Change, PastEvent
from table.roll import Roll
from table.state import CIRCLE, State
from table.storage.writing import ENTRY, GAME
from table.views import ROLL


@dataclass(frozen=True)
class Request:
    command: str
    body: str
    receipt: Receipt


def game_text(db: sqlite3.Connection) -> str | None:
    row = db.execute("SELECT state FROM game").fetchone()
    return row[0] if row else None


def load_state(db: sqlite3.Connection) -> State:
    text = game_text(db)
    if text is None:
        return State()
    stored = GAME.validate_json(text)
    sheets = dict(map(tuple, db.execute("SELECT id, sheet FROM sheets ORDER BY rowid")))
    return State(
        game=stored.game,
        circle=CIRCLE_SHEET.validate_json(sheets.pop(CIRCLE)) if CIRCLE in sheets else Circle(),
        sheets={id_: SHEET.validate_json(sheet) for id_, sheet in sheets.items()},
        rolls={id_: roll for id_ in stored.in_play if (roll := read_roll(db, id_))},
        remembered={key: json.loads(value) for key, value in db.execute("SELECT key, value FROM remembered")},
    )


def read_roll(db: sqlite3.Connection, roll_id: int) -> Roll | None:
    row = db.execute("SELECT record FROM roll_records WHERE id = ?", (_id(roll_id),)).fetchone()
    return ROLL.validate_json(row[0]) if row else None


def roll_records(db: sqlite3.Connection, limit: int, before: int | None, hidden_too: bool) -> list[str]:
    rows = db.execute(
        "SELECT record FROM rolls JOIN roll_records USING (id) WHERE id < ? AND (? OR NOT hidden) "
        "ORDER BY id DESC LIMIT ?",
        (_id(before), hidden_too, limit),
    )
    return [row[0] for row in rows]


def read_request(db: sqlite3.Connection, request_id: str) -> Request | None:
    row = db.execute(
        "SELECT command, body, receipt FROM events WHERE request_id = ?", (request_id,)
    ).fetchone()
    return Request(row[0], row[1], Receipt.model_validate_json(row[2])) if row else None


def read_landing(db: sqlite3.Connection, throw_id: int) -> Landed | None:
    row = db.execute("SELECT reading FROM throws WHERE id = ?", (throw_id,)).fetchone()
    return Landed.model_validate({**json.loads(row[0]), "photo": None}) if row else None


def read_event(db: sqlite3.Connection, event_id: int) -> PastEvent | None:
    event = db.execute("SELECT command, at FROM events WHERE id = ?", (event_id,)).fetchone()
    if not event:
        return None
    rows = db.execute("SELECT * FROM sheet_changes WHERE event_id = ? ORDER BY id", (event_id,)).fetchall()
    changes = tuple(
        Change(
            row["subject"],
            row["path"],
            json.loads(row["before"]),
            json.loads(row["after"]),
            row["cause"],
            row["roll_id"],
            ENTRY.validate_json(row["entry"]) if row["entry"] else None,
        )
        for row in rows
    )
    undone = db.execute("SELECT 1 FROM sheet_changes WHERE undoes = ?", (event_id,)).fetchone()
    undoes = rows[0]["undoes"] if rows else None
    return PastEvent(event_id, event["at"], event["command"], changes, bool(undone), undoes)


def changing_events(
    db: sqlite3.Connection, subject: str | None, limit: int, before: int | None
) -> list[PastEvent]:
    """The latest events that changed this sheet, or any sheet."""
    rows = db.execute(
        "SELECT DISTINCT event_id FROM sheet_changes WHERE event_id < :before "
        f"{'AND subject = :subject' if subject else ''} ORDER BY event_id DESC LIMIT :limit",
        {"before": _id(before), "subject": subject, "limit": limit},
    ).fetchall()
    return [event for row in rows if (event := read_event(db, row[0]))]


def _id(number: int | None) -> int:
    """Within what SQLite can bind."""
    return LARGEST_ID if number is None else max(0, min(number, LARGEST_ID))
