"""Empties the outbox, in order. No lock of the table's is held while a request is under way."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from table.review import die_tests, export, photos
from table.review.log import folder_of, reading
from table.review.webhooks import outbox
from table.review.webhooks.messages import RECEIVERS, Request
from table.review.webhooks.outbox import Due
from table.table import Table

if TYPE_CHECKING:
    import httpx

    from table.review.webhooks.transport import Answer

QUIET_SECONDS = 2  # longer than a straggler may take to amend a roll
FIRST_RETRY_SECONDS = 2
LAST_RETRY_SECONDS = 120
LOOK_AHEAD = 50
# The receiver will never take this message, and it must not hold up the others.
HOPELESS = {400, 413, 422}


@dataclass
class _Hook:
    name: str
    address: str
    not_before: float = 0
    retry_seconds: float = FIRST_RETRY_SECONDS
    first_seen: dict[Due, float] = field(default_factory=dict)
    unrecorded: tuple[Due, str | None] | None = None  # sent, with any problem, but not yet on disk


class Sender:
    def __init__(
        self, table: Table, addresses: Callable[[], Mapping[str, str]], clock: Callable[[], float]
    ) -> None:
        self._table = table
        self._folder = folder_of(table)
        self._addresses = addresses
        self._clock = clock
        self._hooks: dict[str, _Hook] = {}
        self._client: httpx.Client | None = None

    def step(self) -> bool:
        """Deals with at most one roll for each webhook. True if it did, so that more may be ready."""
        for name, address in (addresses := self._addresses()).items():
            if name not in self._hooks or self._hooks[name].address != address:
                self._hooks[name] = _Hook(name, address)
        return sum(self._serve(self._hooks[name]) for name in addresses) > 0

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _serve(self, hook: _Hook) -> bool:
        self._record(hook)
        if self._clock() < hook.not_before:
            return False
        with reading(self._folder) as db:
            if not outbox.has_begun(db, hook.name):  # as after a restore
                with self._table.writing() as writer:
                    outbox.begin(writer, hook.name)
                return False
            waiting = outbox.due(db, hook.name, LOOK_AHEAD)
            hook.first_seen = {due: hook.first_seen.get(due, self._clock()) for due in waiting}
            if not waiting or self._clock() - hook.first_seen[waiting[0]] < QUIET_SECONDS:
                return False
            request, done = self._compose(db, hook.name, waiting[0])
        if request is None:
            hook.unrecorded = done, None
        else:
            self._settle(hook, request, done, self._send(hook, request))
        self._record(hook)
        return True

    def _compose(self, db: sqlite3.Connection, name: str, due: Due) -> tuple[Request | None, Due]:
        """The request that is due, if any, and the record of it to keep."""
        receiver = RECEIVERS[name]
        if due.revision is None:
            return None if due.message_id is None else receiver.retract(due.message_id, due.roll_id), due
        content = receiver.content(export.record(db, due.roll_id))
        done = replace(due, digest=hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16])
        if done.digest == due.digest or any(due.roll_id in test.rolls for test in die_tests.latest(db)):
            return None, done
        photo = photos.latest(db, self._folder, due.roll_id)
        if due.message_id is None:
            return receiver.post(content, photo), done
        return receiver.edit(due.message_id, content, photo), done

    def _send(self, hook: _Hook, request: Request) -> "Answer":
        # httpx is slow to import, and most towers never need it.
        from table.review.webhooks import transport

        self._client = self._client or transport.new_client()
        return transport.send(self._client, hook.address, request)

    def _settle(self, hook: _Hook, request: Request, done: Due, answer: "Answer") -> None:
        hook.not_before = self._clock() + answer.wait
        message_is_gone = bool(request.path) and answer.status == 404
        if answer.problem is None or message_is_gone:
            if done.message_id is None:
                done = replace(done, message_id=RECEIVERS[hook.name].message_id(answer.body))
            hook.unrecorded, hook.retry_seconds = (done, None), FIRST_RETRY_SECONDS
        elif answer.status in HOPELESS:
            hook.unrecorded = done, f"Roll {done.roll_id} was not sent. {answer.problem}"
        else:
            hook.not_before = self._clock() + (answer.wait or hook.retry_seconds)
            hook.retry_seconds = min(2 * hook.retry_seconds, LAST_RETRY_SECONDS)
            with self._table.writing() as db:
                outbox.note_problem(db, hook.name, answer.problem)

    def _record(self, hook: _Hook) -> None:
        """While the disk refuses, this raises, and so the roll is not sent again and again."""
        if hook.unrecorded and self._addresses().get(hook.name) == hook.address:
            done, problem = hook.unrecorded
            with self._table.writing() as db:
                outbox.mark_done(db, hook.name, done)
                outbox.note_problem(db, hook.name, problem)
        hook.unrecorded = None
