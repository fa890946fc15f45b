"""The game in progress: one way in, `submit`, and one way out, the snapshot."""

import logging
import math
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self, TypeVar

from pydantic import JsonValue

from table import showing
from table.commands import Command, CorrectDie, Elapse, Receipt, Remember, Role
from table.errors import NotFound, NotSaved, Refused
from table.play import sheets
from table.play.decide import decide
from table.play.running import overdue
from table.roll import Roll
from table.snapshot import ChangeView, Correction, RollView, Snapshot
from table.state import Live, Moment
from table.storage import reading
from table.storage.database import transaction
from table.storage.folder import Folder
from table.storage.store import Store
from table.storage.writing import body_of
from table.trace import change_view
from table.views import ROLL, roll_view

TICK_SECONDS = 0.25
RETRY_SECONDS = 2.0

News = TypeVar("News")
log = logging.getLogger(__name__)


class Table:
    """Safe to share between threads. With no folder it lives in memory and keeps no photos."""

    def __init__(
        self,
        folder: Path | None,
        monotonic: Callable[[], float] = time.monotonic,
        wall: Callable[[], float] = time.time,
        synchronised: Callable[[], bool] = lambda: True,
    ) -> None:
        self.folder = Folder(folder) if folder else None
        self._monotonic, self._wall, self._is_synchronised = monotonic, wall, synchronised
        self._synchronised = synchronised()
        self._lock = threading.RLock()
        self._news = threading.Condition()
        self._closed = False
        self._next_tick = self._next_retry = -math.inf
        self._snapshot_listeners: list[Callable[[Snapshot], None]] = []
        self._correction_listeners: list[Callable[[Correction], None]] = []
        self._store = Store(self.folder)
        self._state = replace(self._store.open(), live=Live(queue_touched=monotonic()))
        self._shown = self._state, self._health()
        self.snapshot, self.gm_snapshot = self._snapshots(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            if self._store.backlog.records:
                with suppress(NotSaved):
                    self._store.commit()
            self._store.close()
            with self._news:
                self._closed = True
                self._news.notify_all()

    def submit(self, command: Command, by: Role | None = None) -> Receipt:
        """Apply a command once. `by` is the sender's role; left out, the least that may send it.

        Raises `Refused` or `NotSaved`, and then nothing has changed. What the camera saw is never
        turned away: it waits for the disk, shown as not saved.
        """
        with self._lock:
            if self._closed:
                raise NotSaved("The tower is shutting down.")
            try:
                self._catch_up()
                receipt = self._repeated(command) or self._apply(command, by or command.least_role)
            finally:
                self._announce()
            correction = None if receipt.repeated else self._correction(command)
        if correction:
            _tell(self._correction_listeners, correction)
        return receipt

    def tick(self) -> None:
        """Let time pass: lapses, retries of a failed disk, a restore by another process. Call it often."""
        now = self._monotonic()
        if now < self._next_tick or not self._lock.acquire(blocking=False):
            return
        try:
            self._next_tick = now + TICK_SECONDS
            if self._closed:
                return
            self._synchronised = self._synchronised or self._is_synchronised()
            self._catch_up()
            if self._store.fault and now >= self._next_retry:
                self._next_retry = now + RETRY_SECONDS
                with suppress(NotSaved):
                    self._store.commit()
            self._announce()
        finally:
            self._lock.release()

    def wait(self, after_version: int, timeout: float | None = None, *, gm: bool = False) -> Snapshot:
        """The snapshot, as soon as it is another than that version, the time is up or the table closes."""
        with self._news:
            self._news.wait_for(lambda: self.snapshot.version != after_version or self._closed, timeout)
            return self.gm_snapshot if gm else self.snapshot

    def on_snapshot(self, listener: Callable[[Snapshot], None]) -> None:
        """Call `listener` now and with every public snapshot, in order and under the lock: be instant."""
        with self._lock:
            self._snapshot_listeners.append(listener)
            listener(self.snapshot)

    def on_correction(self, listener: Callable[[Correction], None]) -> None:
        """Call `listener` whenever a thrown die's value has been corrected or confirmed."""
        self._correction_listeners.append(listener)

    def remembered(self, key: str) -> JsonValue:
        return self._state.remembered.get(key)

    def roll(self, roll_id: int, *, gm: bool = False) -> RollView:
        with self._lock:
            return self._view(self._visible(roll_id, gm))

    def rolls(self, limit: int, before: int | None = None, *, gm: bool = False) -> list[RollView]:
        """Newest first, void ones included."""
        with self._lock, self._store.watching():
            records = reading.roll_records(self._store.db, limit, before, gm)
            unsaved = self._store.backlog.rolls()
        rolls = {roll.id: roll for roll in map(ROLL.validate_json, records)} | unsaved
        wanted = (r for r in rolls.values() if (gm or not r.hidden) and (before is None or r.id < before))
        return [self._view(roll) for roll in sorted(wanted, key=lambda roll: -roll.id)[:limit]]

    def photo(self, roll_id: int, throw_id: int, *, gm: bool = False) -> bytes:
        with self._lock:
            name = next((t.photo for t in self._visible(roll_id, gm).throws if t.id == throw_id), None)
            if name and (unsaved := self._store.backlog.photo(name)):
                return unsaved
        if name and self.folder:
            with suppress(FileNotFoundError):
                return (self.folder.photos / name).read_bytes()
        raise NotFound("That photo is not kept.")

    def changes(
        self, subject: str | None = None, limit: int = 30, before: int | None = None
    ) -> list[ChangeView]:
        """What changed one investigator's sheet, the `"circle"` or any of them, newest first."""
        with self._lock, self._store.watching():
            events = reading.changing_events(self._store.db, subject, limit, before)
        return [change_view(self._state, event) for event in events]

    def export_sheet(self, investigator_id: str) -> str:
        if not (sheet := self._state.sheets.get(investigator_id)):
            raise NotFound(f"There is no investigator {investigator_id}.")
        return sheets.export(sheet)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction on the writing connection, for tables outside the game. Keep it short."""
        with self._lock, self._store.watching(), transaction(self._store.db):
            yield self._store.db

    def reload(self) -> None:
        """Take up a log that a restore has written into the database."""
        with self._lock:
            self._reload()
            self._announce()

    def wait_for_copy(self) -> None:
        """Block until the automatic copy of this start is made and checked."""
        self._store.finish_copy()

    def _catch_up(self) -> None:
        with suppress(NotSaved):
            if self._store.replaced():
                self._reload()
        if self._store.corrupt:
            with suppress(NotSaved):
                self._state = self._store.start_afresh(self._state)
        if overdue(self._state, self._monotonic()):
            self._apply(Elapse(), "tower")

    def _reload(self) -> None:
        old, new = self._state, self._store.reload()
        # Ids go on rising, so that a page left open never takes a new roll or photo for one it has seen.
        counters = ("revision", "last_roll", "last_throw", "last_declaration")
        game = replace(new.game)
        for counter in counters:
            setattr(game, counter, max(getattr(old.game, counter), getattr(new.game, counter)))
        live = Live(
            paused=old.live.paused,
            camera_fault=old.live.camera_fault,
            phone_offset=old.live.phone_offset,
            queue_touched=self._monotonic(),
        )
        self._state = replace(new, game=game, live=live)

    def _repeated(self, command: Command) -> Receipt | None:
        first = self._store.request(command.request_id)
        if first and (first.command, first.body) != (command.command_name(), body_of(command)):
            raise Refused("That request id has already been used for something else.")
        return first.receipt.model_copy(update={"repeated": True}) if first else None

    def _apply(self, command: Command, by: Role) -> Receipt:
        decision = decide(self._state, command, self._now(), by, self._store)
        if record := decision.record:
            try:
                self._store.commit(record)
            except NotSaved:
                if command.least_role != "tower" or isinstance(command, Remember):
                    raise
                self._store.backlog.add(record)
        self._state = decision.state
        return decision.receipt

    def _now(self) -> Moment:
        monotonic, offset = self._monotonic(), self._state.live.phone_offset
        if self._synchronised or offset is None:
            return Moment(monotonic, self._wall(), wants_time=not self._synchronised)
        return Moment(monotonic, monotonic + offset)

    def _health(self) -> showing.Health:
        store, wants_time = self._store, not self._synchronised and self._state.live.phone_offset is None
        return showing.Health(
            store.fault, store.backlog.throws, store.backlog.lost, store.saved_revision, wants_time
        )

    def _snapshots(self, version: int) -> tuple[Snapshot, Snapshot]:
        public = showing.snapshot(*self._shown, version, gm=False)
        if not showing.has_secrets(self._state):
            return public, public
        return public, showing.snapshot(*self._shown, version, gm=True)

    def _announce(self) -> None:
        showing_now = self._state, self._health()
        if showing_now == self._shown:
            return
        self._shown = showing_now
        snapshots = self._snapshots(self.snapshot.version + 1)
        with self._news:
            self.snapshot, self.gm_snapshot = snapshots
            self._news.notify_all()
        _tell(self._snapshot_listeners, self.snapshot)

    def _visible(self, roll_id: int, gm: bool) -> Roll:
        roll = self._state.rolls.get(roll_id) or self._store.roll(roll_id)
        if not roll or (roll.hidden and not gm):
            raise NotFound(f"There is no roll {roll_id}.")
        return roll

    def _view(self, roll: Roll) -> RollView:
        return roll_view(self._state, roll, saved=roll.revision <= self._store.saved_revision)

    def _correction(self, command: Command) -> Correction | None:
        if not (isinstance(command, CorrectDie) and command.value):
            return None
        dice = self._visible(command.roll_id, gm=True).dice
        read = next(die.reading for die in dice if die.number == command.die)
        if not (read and (landed := reading.read_landing(self._store.db, read.throw_id))):
            return None
        seen = next(die for die in (*landed.new, *landed.doubtful, *landed.old) if die.track == read.track)
        return Correction(
            value=command.value,
            read_value=seen.value,
            doubt=seen.doubt,
            portrait=seen.portrait,
            colour=seen.colour,
            look=seen.look,
        )


def _tell(listeners: Iterable[Callable[[News], None]], news: News) -> None:
    """What has been committed stands, so a listener's fault is not the sender's."""
    for listener in listeners:
        try:
            listener(news)
        except Exception:
            log.exception("A listener to the table failed.")
