"""The whole log as CSV or JSON lines, a roll at a time."""

import csv
import io
import itertools
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, Literal

from table.review import history
from table.review.log import reading
from table.storage.folder import Folder

Format = Literal["csv", "json"]
Record = dict[str, Any]

COLUMNS = (
    *("id", "time", "session", "session_name", "assignment", "investigator", "action", "stakes", "pool"),
    *("dice", "outcome", "value", "gilded_taken", "consequence", "rerolls", "drive_spent", "drive_back"),
    *("status", "source", "hidden", "unsure", "corrected", "rules", "note"),
)
ROLLS_A_CHUNK = 100

_TYPED_BY_PEOPLE = ("session_name", "assignment", "investigator", "note")
_KIND_LETTERS = {"standard": "", "gilded": "g", "risk": "r"}
_FORMULA = r"['\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_VALUE = rf"(?:\s*(?:true|false)\s*|(?=.*\d)(?:[\d\s.,:/%$€£()+\-e]|[ap]m|{_MONTH}\b)+)$"
_NOT_READ_AS_TEXT = re.compile(f"{_FORMULA}|{_VALUE}", re.IGNORECASE)

_ROLLS = "SELECT rolls.*, name AS session_name FROM rolls LEFT JOIN sessions ON sessions.id = session_id"


def export(folder: Folder, form: Format, *, gm: bool) -> Iterator[bytes]:
    """Oldest first. Only the GM's export holds hidden rolls."""
    with reading(folder) as db:
        rows = db.execute(f"{_ROLLS} WHERE hidden <= ? ORDER BY rolls.id", [gm])
        if form == "csv":
            # Without the byte-order mark, Excel garbles accents.
            yield _csv([COLUMNS]).encode("utf-8-sig")
        while chunk := [_record(db, row) for row in itertools.islice(rows, ROLLS_A_CHUNK)]:
            yield (_csv(map(_cells, chunk)) if form == "csv" else _json_lines(chunk)).encode()


def record(db: sqlite3.Connection, roll_id: int) -> Record:
    return _record(db, db.execute(f"{_ROLLS} WHERE rolls.id = ?", [roll_id]).fetchone())


def notation(dice: Iterable[Record]) -> str:
    """As `gilded-tower judge` takes them: "3 6 g5"."""
    return " ".join(f"{_KIND_LETTERS[die['kind']]}{die['value']}" for die in dice)


def as_text(cell: str) -> str:
    """A leading apostrophe stops a spreadsheet from taking the cell for a formula, a number or a date."""
    return f"'{cell}" if _NOT_READ_AS_TEXT.match(cell) else cell


def _record(db: sqlite3.Connection, roll: sqlite3.Row) -> Record:
    dice = db.execute("SELECT * FROM dice WHERE roll_id = ? ORDER BY number", [roll["id"]]).fetchall()
    return {
        "id": roll["id"],
        "time": _time(roll["at"]),
        "session": roll["session_id"],
        **{name: roll[name] for name in ("session_name", "assignment", "investigator", "action", "stakes")},
        "pool": roll["pool"],
        "dice": [_die(die) for die in dice if die["counts"]],
        "other_dice": [_die(die) for die in dice if not die["counts"]],
        **{name: roll[name] if roll["status"] == "counted" else None for name in ("outcome", "value")},
        **{name: bool(roll[name]) for name in ("gilded_taken", "consequence", "hidden")},
        **{name: roll[name] for name in ("rerolls", "drive_spent", "drive_back", "status", "source", "note")},
        "rules": roll["rules"].split(),
        "events": [
            {"time": _time(event.at), "summary": event.summary} for event in history.events(db, roll["id"])
        ],
    }


def _die(die: sqlite3.Row) -> Record:
    typed = die["throw_id"] is None
    return {
        **{name: die[name] for name in ("value", "kind", "attempt", "standing")},
        "sure": bool(typed or die["confirmed"] or (die["doubt"] is None and die["kind_sure"])),
        "corrected": bool(die["corrected"]),
        **{name: die[name] for name in ("read_value", "read_kind", "look")},
    }


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def _cells(roll: Record) -> list[object]:
    flat = roll | {
        **{name: as_text(roll[name] or "") for name in _TYPED_BY_PEOPLE},
        "dice": notation(roll["dice"]),
        "unsure": sum(not die["sure"] for die in roll["dice"]),
        "corrected": sum(die["corrected"] for die in roll["dice"]),
        "rules": " ".join(roll["rules"]),
    }
    return [flat[column] for column in COLUMNS]


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _json_lines(rolls: Iterable[Record]) -> str:
    return "".join(json.dumps(roll) + "\n" for roll in rolls)
