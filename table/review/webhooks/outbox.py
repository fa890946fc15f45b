"""What is still to be sent, and what has been. The `outbox` view works the first out from the second."""

import sqlite3
from dataclasses import dataclass

from table.review.log import last_roll_id

_LAST_REVISION = "(SELECT coalesce(max(revision), 0) FROM rolls)"


@dataclass(frozen=True)
class Due:
    roll_id: int
    revision: int | None  # None once the roll is deleted
    digest: str | None  # of what was last sent; None if nothing was
    message_id: str | None


@dataclass(frozen=True)
class Status:
    sent: int
    waiting: int
    problem: str | None


def begin(db: sqlite3.Connection, name: str) -> None:
    """From the next roll on. What waited for an earlier address is not sent to this one."""
    end(db, name)
    db.execute(f"INSERT INTO webhooks VALUES (?, ?, {_LAST_REVISION}, NULL)", [name, last_roll_id(db)])


def end(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM deliveries WHERE webhook = ?", [name])
    db.execute("DELETE FROM webhooks WHERE name = ?", [name])


def has_begun(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM webhooks WHERE name = ?", [name]).fetchone() is not None


def due(db: sqlite3.Connection, name: str, most: int) -> list[Due]:
    found = db.execute(
        """SELECT roll_id, outbox.revision, digest, message_id
           FROM outbox LEFT JOIN deliveries USING (webhook, roll_id)
           WHERE webhook = ? ORDER BY roll_id LIMIT ?""",
        [name, most],
    )
    return [Due(*row) for row in found]


def mark_done(db: sqlite3.Connection, name: str, done: Due) -> None:
    if done.revision is None:
        db.execute("DELETE FROM deliveries WHERE webhook = ? AND roll_id = ?", [name, done.roll_id])
    else:
        # The roll may have been deleted, or the webhook removed, while the request was under way.
        db.execute(
            """REPLACE INTO deliveries
               SELECT name, :roll_id, :revision, :digest, :message_id,
                   NOT EXISTS (SELECT 1 FROM rolls WHERE id = :roll_id)
               FROM webhooks WHERE name = :name""",
            {**vars(done), "name": name},
        )
    db.execute(
        f"""UPDATE webhooks
            SET settled = coalesce(
                (SELECT min(revision) - 1 FROM outbox WHERE webhook = :name), {_LAST_REVISION})
            WHERE name = :name""",
        {"name": name},
    )


def note_problem(db: sqlite3.Connection, name: str, problem: str | None) -> None:
    db.execute(
        "UPDATE webhooks SET problem = ? WHERE name = ? AND problem IS NOT ?", [problem, name, problem]
    )


def status(db: sqlite3.Connection, name: str) -> Status:
    return Status(
        *db.execute(
            """SELECT (SELECT count(message_id) FROM deliveries WHERE webhook = :name),
                      (SELECT count(*) FROM outbox WHERE webhook = :name),
                      (SELECT problem FROM webhooks WHERE name = :name)""",
            {"name": name},
        ).fetchone()
    )
