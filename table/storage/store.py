"""The one writing connection. The table's lock guards every call."""

import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from errno import EROFS

from filelock import FileLock, Timeout

from table.errors import NotSaved, StorageError
from table.record import PastEvent, Record
from table.roll import Roll
from table.snapshot import Damage
from table.state import Game, State
from table.storage import reading
from table.storage.backlog import Backlog, jpeg_of
from table.storage.copies import Copier, inspect, set_aside
from table.storage.database import (
    SCHEMA_VERSION,
    connect,
    is_corruption,
    migrate,
    open_for_writing,
    transaction,
)
from table.storage.folder import Folder, photos_in, throw_of, write_durably
from table.storage.writing import body_of, write_game, write_record, write_state

log = logging.getLogger(__name__)


class Store:
    db: sqlite3.Connection

    def __init__(self, folder: Folder | None) -> None:
        self.folder = folder
        self.backlog = Backlog()
        self.fault: str | None = None
        self.saved_revision = 0
        self._corrupt = False
        self._aside: Damage | None = None  # while the new database has yet to be made
        self._read_only = False
        self._lock = FileLock(folder.lock, timeout=0, thread_local=False) if folder else None
        self._copier: Copier | None = None
        self._photos_written: set[str] = set()
        self._game_text: str | None = None
        self._data_version = 0

    def open(self) -> State:
        if not self.folder:
            self.db = open_for_writing(None)
            return self.load()
        with ExitStack() as on_failure:
            on_failure.callback(self._unlock)
            try:
                self.folder.root.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._read_only = not self._take_lock()
                state = self._open_folder(self.folder)
            except (OSError, sqlite3.Error) as error:
                raise StorageError(
                    f"The log in {self.folder.root} cannot be opened: {_cause(error)}."
                ) from error
            on_failure.pop_all()
        if state.game.revision and not self._read_only:
            self._copier = Copier(self.folder)
            self._copier.start()
        return state

    def close(self) -> None:
        self.finish_copy(stop=True)
        self.db.close()
        self._unlock()

    def finish_copy(self, *, stop: bool = False) -> None:
        if self._copier:
            self._copier.stop() if stop else self._copier.join()

    def load(self) -> State:
        self._data_version = self._current_data_version()
        state = reading.load_state(self.db)
        self._game_text, self.saved_revision = reading.game_text(self.db), state.game.revision
        return state

    def replaced(self) -> bool:
        """Whether another connection has put a different log in this one's place, as a restore does."""
        with self.watching():
            version = self._current_data_version()
            if version != self._data_version and reading.game_text(self.db) != self._game_text:
                return True
            self._data_version = version
            return False

    def reload(self) -> State:
        # What the copy may find is about the log that has just been replaced.
        self.finish_copy(stop=True)
        self._copier, self._corrupt = None, False
        with self.watching():
            migrate(self.db)
            self.backlog.discard()
            return self.load()

    @property
    def corrupt(self) -> bool:
        return self._corrupt or bool(self._copier and self._copier.found_corruption)

    def start_afresh(self, state: State) -> State:
        """Set the corrupt database aside, and carry the game in progress into a new one."""
        assert self.folder
        self.finish_copy(stop=True)
        with self.watching():
            self._aside = self._aside or set_aside(self.folder)
            self.db.close()
            state = replace(state, game=replace(state.game, damage=self._aside))
            self._seed(self.folder, state)
        self._corrupt, self._copier, self._aside = False, None, None
        return state

    def commit(self, record: Record | None = None) -> None:
        """Write the backlog and then this record, all or nothing. With neither, try the disk."""
        records = [*self.backlog.records, *([record] if record else [])]
        with self.watching():
            self._reopen_if_read_only()
            self._write_photos(records)
            with transaction(self.db):
                if self.replaced():
                    raise NotSaved("The log is being restored.")
                for each in records:
                    write_record(self.db, each)
                if records:
                    text = write_game(self.db, records[-1].game, records[-1].in_play)
                else:
                    self.db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        if records:
            self._game_text, self.saved_revision = text, records[-1].game.revision
        self.backlog.records.clear()
        self._photos_written.clear()
        self.fault = None
        if record and record.erased:
            self._remove_photos(record.erased)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Turn a fault of the disk into `NotSaved`, and keep it to show."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.InterfaceError):
            raise
        except (OSError, sqlite3.Error) as error:
            self._corrupt |= is_corruption(error)
            self._read_only |= getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_READONLY
            fault = f"The log cannot be saved: {_cause(error)}."
            if fault != self.fault:
                log.error(fault)
            self.fault = fault
            raise NotSaved(fault) from error

    def request(self, request_id: str) -> reading.Request | None:
        for record in self.backlog.records:
            if record.command.request_id == request_id:
                return reading.Request(record.command.command_name(), body_of(record.command), record.receipt)
        with suppress(NotSaved), self.watching():  # the commit that follows will fail in its turn
            return reading.read_request(self.db, request_id)
        return None

    def roll(self, roll_id: int) -> Roll | None:
        with self.watching():
            return self.backlog.rolls().get(roll_id) or reading.read_roll(self.db, roll_id)

    def event(self, event_id: int) -> PastEvent | None:
        with self.watching():
            return reading.read_event(self.db, event_id)

    def _take_lock(self) -> bool:
        """False on a read-only disk, where nobody else can write either."""
        assert self._lock and self.folder
        try:
            self._lock.acquire()
        except Timeout as error:
            raise StorageError(f"Another Gilded Tower is already using {self.folder.root}.") from error
        except OSError as error:
            if error.errno != EROFS:
                raise
        return self._lock.is_locked

    def _unlock(self) -> None:
        if self._lock:
            self._lock.release(force=True)

    def _open_folder(self, folder: Folder) -> State:
        version = inspect(folder)
        if version is None:
            # Photos are pruned in the order of their throws, so the new log's must come after the old one's.
            last_throw = max(map(throw_of, photos_in(folder)), default=0)
            state = State(Game(damage=set_aside(folder), last_throw=last_throw))
            self._seed(folder, state)
            return state
        if not self._read_only or version != SCHEMA_VERSION:
            try:
                self.db = open_for_writing(folder.database)
            except sqlite3.OperationalError:
                if version != SCHEMA_VERSION:
                    raise
                self._read_only = True
        if self._read_only:
            self.db = connect(folder.database)
            self.fault = "The log cannot be saved: the disk is full or read-only."
        return self.load()

    def _seed(self, folder: Folder, state: State) -> None:
        log.error("The log was corrupt, and has been set aside in %s.", folder.damaged)
        self.db = open_for_writing(folder.database)
        with transaction(self.db):
            write_state(self.db, state)
        self.load()

    def _reopen_if_read_only(self) -> None:
        if self._read_only and self.folder:
            try:
                locked = self._take_lock()
            except StorageError as error:
                raise NotSaved(str(error)) from error
            if not locked:
                raise OSError(EROFS, "The disk is read-only")
            # Closed first: connections of one process share WAL's index, and with it its being read-only.
            self.db.close()
            self._data_version = -1
            try:
                self.db, self._read_only = open_for_writing(self.folder.database), False
            except sqlite3.Error:
                self.db = connect(self.folder.database)
                raise

    def _write_photos(self, records: Sequence[Record]) -> None:
        for record in records:
            name = record.throw[0].photo if record.throw else None
            if self.folder and name and name not in self._photos_written and (jpeg := jpeg_of(record)):
                write_durably(self.folder.photos / name, jpeg)
                self._photos_written.add(name)

    def _remove_photos(self, roll: Roll) -> None:
        for throw in roll.throws:
            if self.folder and throw.photo:
                with suppress(FileNotFoundError):
                    (self.folder.photos / throw.photo).unlink()

    def _current_data_version(self) -> int:
        version: int = self.db.execute("PRAGMA data_version").fetchone()[0]
        return version


def _cause(error: Exception) -> str:
    """Without a file's path, since players see it."""
    return (error.strerror if isinstance(error, OSError) and error.strerror else str(error)).lower()
