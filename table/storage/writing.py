"""From records to rows."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import JsonValue, TypeAdapter

from rules.circle import Circle
from rules.house import SWITCHES
from rules.sheet import Sheet
from table.commands import Command, Landed
from table.play.draft import CIRCLE_SHEET, SHEET
from table.record import Record, Session
from table.roll import Entry, Roll, RolledDie
from table.state import CIRCLE, Game, State
from table.verdict import first_verdict, result, status, verdict
from table.views import ROLL


@dataclass(frozen=True)
class StoredGame:
    game: Game
    in_play: tuple[int, ...]


GAME = TypeAdapter(StoredGame)
ENTRY = TypeAdapter(Entry)


def body_of(command: Command) -> str:
    """A landing's reading is kept with its throw instead."""
    return "{}" if isinstance(command, Landed) else command.model_dump_json(exclude={"request_id"})


def write_record(db: sqlite3.Connection, record: Record) -> None:
    """Everything but the game, which only the last record of a transaction need write."""
    event_id = record.receipt.revision
    if record.erased:
        _erase(db, record.erased)
    _write_evidence(db, record)
    if record.retimed:
        _retime(db, event_id, *record.retimed)
    if record.ended:
        db.execute("UPDATE sessions SET ended = ? WHERE id = ?", (record.at, record.ended))
    if record.session:
        _write_session(db, record.session)
    for roll in record.rolls:
        write_roll(db, roll, event_id)
    _write_sheets(db, record.sheets)
    _write_remembered(db, record.remembered)


def write_game(db: sqlite3.Connection, game: Game, in_play: tuple[int, ...]) -> str:
    text = GAME.dump_json(StoredGame(game, in_play)).decode()
    db.execute("INSERT OR REPLACE INTO game VALUES (1, ?)", (text,))
    return text


def write_state(db: sqlite3.Connection, state: State) -> None:
    """Seed a new database with the game in progress."""
    if session := state.live.session:
        _write_session(db, Session(session.id, session.name, "", session.started))
    for roll in state.rolls.values():
        _write_session(db, Session(roll.session_id, "", roll.assignment, roll.at))
        write_roll(db, roll, roll.revision)
    _write_sheets(db, {CIRCLE: state.circle, **state.sheets})
    _write_remembered(db, state.remembered)
    write_game(db, state.game, tuple(state.rolls))


def write_roll(db: sqlite3.Connection, roll: Roll, event_id: int) -> None:
    judged, outcome, first = verdict(roll), result(roll), first_verdict(roll)
    row = {
        "id": roll.id,
        "revision": event_id,
        "session_id": roll.session_id,
        "assignment": roll.assignment,
        "at": roll.at,
        "source": roll.source,
        "status": status(roll),
        "hidden": roll.hidden,
        "investigator_id": roll.investigator_id,
        "investigator": roll.investigator,
        "action": roll.action,
        "drive": roll.pool.action_drive if roll.pool else None,
        "stakes": roll.stakes,
        "outcome": outcome.outcome if outcome else None,
        "value": outcome.value if outcome else None,
        "consequence": bool(outcome and outcome.consequence),
        "gilded_taken": bool(outcome and outcome.drive_back),
        "pool": 0 if judged.no_dice else len(roll.counted),
        "first_pool": 0 if first.no_dice else len(roll.dice_of(0)),
        "first_outcome": first.result.outcome if first.result else None,
        "rerolls": roll.rerolls,
        "rules": " ".join(switch for switch in SWITCHES if getattr(roll.rules, switch)),
        "drive_spent": -sum(entry.due for entry in roll.ledger if entry.account.reason == "drive"),
        "drive_back": sum(entry.posted for entry in roll.ledger if entry.account.reason == "gilded"),
        "note": roll.note,
    }
    updates = ", ".join(f"{column} = excluded.{column}" for column in row if column != "id")
    db.execute(
        f"INSERT INTO rolls ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) "
        f"ON CONFLICT (id) DO UPDATE SET {updates}",
        tuple(row.values()),
    )
    record = ROLL.dump_json(roll, exclude_defaults=True).decode()
    db.execute("INSERT OR REPLACE INTO roll_records VALUES (?, ?)", (roll.id, record))
    db.execute("DELETE FROM roll_throws WHERE roll_id = ?", (roll.id,))
    db.executemany("INSERT INTO roll_throws VALUES (?, ?, ?)", [(roll.id, t.id, t.why) for t in roll.throws])
    db.execute("DELETE FROM dice WHERE roll_id = ?", (roll.id,))
    db.executemany(f"INSERT INTO dice VALUES ({', '.join('?' * 18)})", [_die_row(roll, d) for d in roll.dice])


def _die_row(roll: Roll, die: RolledDie) -> tuple[object, ...]:
    judged = dict(zip((each.number for each in roll.counted), verdict(roll).kinds, strict=True))
    kind = judged.get(die.number) or die.kind_for(roll.investigator_id)[0]
    read = die.reading
    row = roll.id, die.number, die.attempt, die.standing, die.number in judged, die.value, kind
    if not read:
        return *row, True, False, *[None] * 9
    throw = next(throw for throw in roll.throws if throw.id == read.throw_id)
    place = (read.x - throw.left) * throw.scale, (read.y - throw.top) * throw.scale, read.size * throw.scale
    confirmed = die.value_told or (die.kind_told and not die.doubt)
    return (
        *row,
        confirmed,
        die.misread(roll.investigator_id),
        throw.id,
        read.value,
        die.read_kind(roll.investigator_id),
        read.doubt,
        read.kind_sure,
        read.look,
        *place,
    )


def _write_evidence(db: sqlite3.Connection, record: Record) -> None:
    command, receipt, event_id = record.command, record.receipt, record.receipt.revision
    db.execute(
        "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            event_id,
            record.at,
            command.request_id,
            command.command_name(),
            body_of(command),
            receipt.model_dump_json(exclude_defaults=True),
            receipt.roll_id,
            record.summary,
        ),
    )
    if record.throw:
        throw, landed = record.throw
        reading = landed.model_dump_json(exclude={"request_id"}, exclude_defaults=True)
        db.execute("INSERT INTO throws VALUES (?, ?, ?, ?)", (throw.id, event_id, throw.photo, reading))
    db.executemany(
        "INSERT INTO sheet_changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (
                event_id,
                change.subject,
                change.path,
                json.dumps(change.before),
                json.dumps(change.after),
                change.cause or record.summary,
                change.roll_id,
                ENTRY.dump_json(change.entry).decode() if change.entry else None,
                record.undoes,
            )
            for change in record.changes
        ],
    )


def _write_session(db: sqlite3.Connection, session: Session) -> None:
    row = session.id, session.name, session.assignment, session.started
    db.execute(
        "INSERT INTO sessions (id, name, assignment, started) VALUES (?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET assignment = excluded.assignment "
        "WHERE NOT EXISTS (SELECT 1 FROM rolls WHERE session_id = excluded.id AND rolls.assignment != '')",
        row,
    )


def _write_sheets(db: sqlite3.Connection, sheets: Mapping[str, Sheet | Circle | None]) -> None:
    for subject, sheet in sheets.items():
        if sheet is None:
            db.execute("DELETE FROM sheets WHERE id = ?", (subject,))
            continue
        text = CIRCLE_SHEET.dump_json(sheet) if isinstance(sheet, Circle) else SHEET.dump_json(sheet)
        db.execute(
            "INSERT INTO sheets VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET sheet = excluded.sheet",
            (subject, text.decode()),
        )


def _write_remembered(db: sqlite3.Connection, values: Mapping[str, JsonValue]) -> None:
    rows = [(key, json.dumps(value)) for key, value in values.items()]
    db.executemany("INSERT OR REPLACE INTO remembered VALUES (?, ?)", rows)


def _retime(db: sqlite3.Connection, event_id: int, first_session: int, seconds: float) -> None:
    values = {"event": event_id, "first": first_session, "by": seconds}
    db.execute("REPLACE INTO redatings SELECT id, :event, :by FROM sessions WHERE id >= :first", values)
    db.execute("UPDATE sessions SET started = started + :by, ended = ended + :by WHERE id >= :first", values)
    db.execute("UPDATE rolls SET at = at + :by WHERE session_id >= :first", values)
    db.execute(
        "UPDATE roll_records SET record = json_set(record, '$.at', json_extract(record, '$.at') + :by) "
        "WHERE id IN (SELECT id FROM rolls WHERE session_id >= :first)",
        values,
    )


def _erase(db: sqlite3.Connection, roll: Roll) -> None:
    """An event that changed a sheet stays, since the sheet's trace and its undo rest on it."""
    db.executemany("DELETE FROM throws WHERE id = ?", [(throw.id,) for throw in roll.throws])
    db.execute(
        "DELETE FROM events WHERE roll_id = ? "
        "AND NOT EXISTS (SELECT 1 FROM sheet_changes WHERE event_id = events.id)",
        (roll.id,),
    )
    db.execute("DELETE FROM roll_records WHERE id = ?", (roll.id,))
    db.execute("DELETE FROM rolls WHERE id = ?", (roll.id,))
