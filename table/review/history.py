"""The log, a page at a time, newest first."""

import sqlite3
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from rules.names import Action, Outcome
from table.commands.base import LARGEST_ID, Id
from table.errors import NotFound
from table.review.log import COUNTED
from table.snapshot import RollView
from table.views import stored_view

ROLLS_A_PAGE = 30
SESSIONS_A_PAGE = 15
UNCLAIMED = "unclaimed"

Item = TypeVar("Item")


class Filter(BaseModel):
    session: Id | None = None
    investigator: str | None = Field(None, max_length=64, description=f"An id, or `{UNCLAIMED}`.")
    action: Action | None = None
    outcome: Outcome | None = None
    before: Id | None = Field(None, description="Only rolls older than this one.")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    older: int | None  # the `before` of the next page, if there is one


@dataclass(frozen=True)
class Session:
    id: int
    name: str
    assignment: str
    started: float
    ended: float | None


@dataclass(frozen=True)
class Event:
    at: float
    summary: str


def rolls(db: sqlite3.Connection, wanted: Filter, *, gm: bool = False) -> Page[RollView]:
    conditions = {
        "session_id = :session": wanted.session,
        "coalesce(investigator_id, :unclaimed) = :investigator": wanted.investigator,
        "action = :action": wanted.action,
        "outcome = :outcome AND status = 'counted'": wanted.outcome,
        "id < :before": wanted.before,
        "NOT hidden": not gm,
    }
    where = " AND ".join(condition for condition, given in conditions.items() if given) or "true"
    found = db.execute(
        f"""SELECT record FROM roll_records
            WHERE id IN (SELECT id FROM rolls WHERE {where} ORDER BY id DESC LIMIT :limit)
            ORDER BY id DESC""",
        {**wanted.model_dump(), "unclaimed": UNCLAIMED, "limit": ROLLS_A_PAGE + 1},
    ).fetchall()
    views = [stored_view(record) for (record,) in found[:ROLLS_A_PAGE]]
    return Page(views, views[-1].id if len(found) > ROLLS_A_PAGE else None)


def session(db: sqlite3.Connection, session_id: int) -> Session:
    row = db.execute(
        "SELECT id, name, assignment, started, ended FROM sessions WHERE id = ?", [session_id]
    ).fetchone()
    if row is None:
        raise NotFound(f"There is no session {session_id}.")
    return Session(*row)


def sessions(db: sqlite3.Connection, before: int | None = None) -> Page[tuple[Session, int]]:
    """Sessions in which something was rolled, each with the number of its rolls."""
    found = db.execute(
        f"""SELECT session_id, count(*) FROM rolls WHERE {COUNTED} AND session_id < ?
            GROUP BY session_id ORDER BY session_id DESC LIMIT ?""",
        [before or LARGEST_ID, SESSIONS_A_PAGE + 1],
    ).fetchall()
    items = [(session(db, session_id), count) for session_id, count in found[:SESSIONS_A_PAGE]]
    return Page(items, items[-1][0].id if len(found) > SESSIONS_A_PAGE else None)


def events(db: sqlite3.Connection, roll_id: int) -> list[Event]:
    """What happened to a roll, oldest first."""
    found = db.execute(
        """SELECT events.at + iif(events.id < event_id, seconds, 0), summary
           FROM events JOIN rolls ON rolls.id = roll_id LEFT JOIN redatings USING (session_id)
           WHERE roll_id = ? ORDER BY events.id""",
        [roll_id],
    )
    return [Event(*row) for row in found]


def readings(db: sqlite3.Connection, roll_id: int) -> list[sqlite3.Row]:
    """Each die as it was read and as it stands, or none where the camera read nothing."""
    dice = db.execute("SELECT * FROM dice WHERE roll_id = ? ORDER BY number", [roll_id]).fetchall()
    return dice if any(die["throw_id"] for die in dice) else []


def noted_rolls(db: sqlite3.Connection, session_id: int, most: int) -> list[RollView]:
    """Oldest first."""
    found = db.execute(
        f"""SELECT record FROM rolls JOIN roll_records USING (id)
            WHERE session_id = ? AND note != '' AND {COUNTED} ORDER BY id LIMIT ?""",
        [session_id, most],
    )
    return [stored_view(record) for (record,) in found]


def neighbours(db: sqlite3.Connection, roll_id: int, *, gm: bool = False) -> tuple[int | None, int | None]:
    """The rolls just before and after this one."""
    older, newer = db.execute(
        """SELECT (SELECT id FROM rolls WHERE id < :id AND hidden <= :gm ORDER BY id DESC LIMIT 1),
                  (SELECT id FROM rolls WHERE id > :id AND hidden <= :gm ORDER BY id LIMIT 1)""",
        {"id": roll_id, "gm": gm},
    ).fetchone()
    return older, newer
