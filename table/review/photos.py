"""Keeps the photos within their disk budget. Only files are deleted, never rolls."""

import sqlite3
from dataclasses import dataclass

from table.review.fairness import CORRECTED
from table.review.log import reading
from table.storage.folder import PHOTO_NAME, Folder, photos_in, throw_of

MEGABYTE = 1_000_000
BUDGETS_MB = (50, 200, 500, 1000, 2000, 4000)
DEFAULT_BUDGET_MB = 1000


@dataclass(frozen=True)
class Usage:
    photos: int
    used: int  # bytes
    budget: int


def usage(db: sqlite3.Connection, folder: Folder) -> Usage:
    sizes = photos_in(folder)
    return Usage(len(sizes), sum(sizes.values()), _budget(db))


def set_budget(db: sqlite3.Connection, megabytes: int) -> None:
    db.execute("REPLACE INTO photo_budget VALUES (1, ?)", [megabytes * MEGABYTE])


def prune(folder: Folder) -> None:
    """The oldest go first, except that photos of misread dice, which can improve the reader, go last."""
    sizes = photos_in(folder)
    with reading(folder) as db:
        excess = sum(sizes.values()) - _budget(db)
        if excess <= 0:
            return
        misread = {throw_id for (throw_id,) in db.execute(f"SELECT throw_id FROM dice WHERE {CORRECTED}")}
    for name in sorted(sizes, key=lambda name: (throw_of(name) in misread, throw_of(name))):
        (folder.photos / name).unlink(missing_ok=True)
        if (excess := excess - sizes[name]) <= 0:
            return


def latest(db: sqlite3.Connection, folder: Folder, roll_id: int) -> bytes | None:
    try:
        return (folder.photos / _names(db, roll_id).popitem()[1]).read_bytes()
    except (KeyError, FileNotFoundError):
        return None


def pruned(db: sqlite3.Connection, folder: Folder, roll_id: int) -> set[int]:
    """The throws of this roll whose photos have gone."""
    return {throw_id for throw_id, name in _names(db, roll_id).items() if not (folder.photos / name).exists()}


def in_log(folder: Folder) -> set[str]:
    """The name of every photo that the log refers to."""
    with reading(folder) as db:
        names = db.execute("SELECT photo FROM throws WHERE photo IS NOT NULL")
        return {name for (name,) in names if PHOTO_NAME.fullmatch(name)}


def _names(db: sqlite3.Connection, roll_id: int) -> dict[int, str]:
    found = db.execute(
        """SELECT throw_id, photo FROM roll_throws JOIN throws ON throws.id = throw_id
           WHERE roll_id = ? AND photo IS NOT NULL ORDER BY throw_id""",
        [roll_id],
    )
    return {throw_id: name for throw_id, name in found if PHOTO_NAME.fullmatch(name)}


def _budget(db: sqlite3.Connection) -> int:
    chosen = db.execute("SELECT bytes FROM photo_budget").fetchone()
    return int(chosen[0]) if chosen else DEFAULT_BUDGET_MB * MEGABYTE
