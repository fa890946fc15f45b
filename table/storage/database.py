"""Opening the database, and bringing its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from table.errors import StorageError

APPLICATION_ID = int.from_bytes(b"GldT")
MIGRATIONS = {
    int(path.name[:3]): path for path in sorted(Path(__file__).with_name("migrations").glob("*.sql"))
}
SCHEMA_VERSION = max(MIGRATIONS)
BUSY_SECONDS = 2.0
WAL_BYTES = 8_000_000  # a restore passes through the WAL, which would otherwise stay that large


def connect(path: Path) -> sqlite3.Connection:
    """A connection that can only read. Rows are `sqlite3.Row`."""
    try:
        return _open(path, "mode=ro")
    except sqlite3.OperationalError:
        # A disk that cannot be written has no room for WAL's index, and nothing can change on it.
        wal = path.with_name(f"{path.name}-wal")
        return _open(
            path, "mode=ro&readonly_shm=1" if wal.exists() and wal.stat().st_size else "mode=ro&immutable=1"
        )


def open_for_writing(path: Path | None) -> sqlite3.Connection:
    """An up-to-date database, created if need be; in memory for None. Transactions are explicit."""
    connection = _open(path, "mode=rwc")
    try:
        check_version(connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")
        connection.execute("PRAGMA foreign_keys = ON")
        migrate(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def check_version(connection: sqlite3.Connection) -> int:
    """The schema's version, if this program can use it."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    ours = connection.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and (version or connection.execute("SELECT 1 FROM sqlite_master").fetchone()):
        raise StorageError("The database is not a Gilded Tower log. It has not been touched.")
    if version > SCHEMA_VERSION:
        raise StorageError(
            f"The log was written by a newer Gilded Tower (format {version}, not {SCHEMA_VERSION}). "
            "It has not been touched: upgrade to open it."
        )
    return version


def migrate(connection: sqlite3.Connection) -> None:
    """Each step commits together with its number, so a failed one is simply tried again."""
    version = check_version(connection)
    for number, path in MIGRATIONS.items():
        if number > version:
            stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {number}"
            try:
                connection.executescript(f"BEGIN IMMEDIATE; {path.read_text('utf-8')}\n; {stamp}; COMMIT")
            finally:
                connection.rollback()


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def is_corruption(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _open(path: Path | None, options: str) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{options}" if path else ":memory:"
    connection = sqlite3.connect(
        address, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.row_factory = sqlite3.Row
    try:
        connection.execute("PRAGMA schema_version")  # SQLite opens lazily; a fault belongs here
    except sqlite3.Error:
        connection.close()
        raise
    return connection
