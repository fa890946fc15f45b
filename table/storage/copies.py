"""The automatic copy made at each start, and finding a corrupt database and setting it aside."""

import logging
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from table.snapshot import Damage
from table.storage.database import SCHEMA_VERSION, check_version, connect, is_corruption
from table.storage.folder import Folder, move_durably, sync
from table.storage.reading import load_state

COPIES_KEPT = 2
SPARE_BYTES = 50_000_000  # a copy never takes the room that tonight's rolls need
PAGES_A_STEP = 2048

log = logging.getLogger(__name__)


class Copier(threading.Thread):
    """Copies and checks the database in the background, so that a long log does not delay the start."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(name="log-copy", daemon=True)
        self.found_corruption = False
        self._folder = folder
        self._stopping = threading.Event()

    def run(self) -> None:
        partial = self._folder.copies / "partial"
        try:
            if shutil.disk_usage(self._folder.root).free < self._folder.database.stat().st_size + SPARE_BYTES:
                log.warning("The disk is too full for the automatic copy of the log.")
                return
            self._folder.copies.mkdir(exist_ok=True)
            partial.unlink(missing_ok=True)
            try:
                self._copy(partial)
            finally:
                partial.unlink(missing_ok=True)
        except (OSError, sqlite3.Error) as error:
            self.found_corruption = is_corruption(error)
            if not self._stopping.is_set():
                log.warning("The automatic copy of the log failed: %s", error)

    def stop(self) -> None:
        self._stopping.set()
        self.join()

    def _copy(self, partial: Path) -> None:
        with closing(connect(self._folder.database)) as source, closing(sqlite3.connect(partial)) as copy:
            # An open read keeps one moment of the log, where a write would otherwise restart the copy.
            source.execute("BEGIN")
            source.execute("SELECT 1 FROM game").fetchall()
            copy.execute("PRAGMA journal_mode = OFF")
            source.backup(copy, pages=PAGES_A_STEP, progress=self._check_stopping)
            source.rollback()
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.set_progress_handler(self._stopping.is_set, 1_000_000)
            self.found_corruption = not _is_sound(copy)
        if not self.found_corruption:
            copies = copies_in(self._folder)
            number = int(copies[-1].stem) + 1 if copies else 1
            move_durably(partial, self._folder.copies / f"{number:06}.sqlite3")
            for old in copies_in(self._folder)[:-COPIES_KEPT]:
                old.unlink()

    def _check_stopping(self, _status: int, remaining: int, _total: int) -> None:
        if remaining and self._stopping.is_set():
            raise InterruptedError


def _is_sound(db: sqlite3.Connection) -> bool:
    """SQLite checks its own structure, but not what is inside a value."""
    garbled = """SELECT 1 FROM roll_records WHERE NOT json_valid(record)
        UNION ALL SELECT 1 FROM sheet_changes WHERE NOT (json_valid(before) AND json_valid(after))"""
    return db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok" and not db.execute(garbled).fetchone()


def copies_in(folder: Folder) -> list[Path]:
    """Oldest first."""
    return sorted(folder.copies.glob(f"{'[0-9]' * 6}.sqlite3"))


def inspect(folder: Folder) -> int | None:
    """The database's version, 0 if there is none yet, or None if it is too damaged to start from.

    It only reads: even closing a writing connection can change a newer or damaged file.
    """
    if not folder.database.exists():
        return 0
    if not folder.database.stat().st_size and copies_in(folder):
        return None
    try:
        with closing(connect(folder.database)) as db:
            if (version := check_version(db)) == SCHEMA_VERSION:
                load_state(db)
            return version
    except sqlite3.DatabaseError as error:
        # Damage can also show as a missing table, or as text that is not UTF-8, which has no code.
        code = getattr(error, "sqlite_errorcode", None)
        if not is_corruption(error) and code not in (None, sqlite3.SQLITE_ERROR):
            raise
    except ValueError as error:
        log.error("The stored game cannot be read: %s", error)
    return None


def set_aside(folder: Folder) -> Damage:
    """Move the database to a new folder, with the last good copy, where later copies cannot push that out."""
    folder.damaged.mkdir(exist_ok=True)
    number = (
        max((int(path.name) for path in folder.damaged.iterdir() if path.name.isdecimal()), default=0) + 1
    )
    place = folder.damaged / f"{number:03}"
    place.mkdir()
    for suffix in ("-wal", "-shm", ""):
        part = folder.database.with_name(folder.database.name + suffix)
        if part.exists():
            part.rename(place / part.name)
    last_copy = None
    if copies := copies_in(folder):
        last_copy = str(copies[-1].rename(place / "last-copy.sqlite3").relative_to(folder.root))
    sync(place)
    sync(folder.root)
    return Damage(set_aside=str((place / folder.database.name).relative_to(folder.root)), last_copy=last_copy)
