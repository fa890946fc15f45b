"""The next state, while a command is being decided. A refusal simply drops it."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Protocol

from pydantic import JsonValue, TypeAdapter

from rules.circle import Circle, Party, start_session
from rules.sheet import Sheet
from table.commands import Landed, Role, outranks
from table.errors import NotFound, Stale
from table.record import Change, PastEvent, Session
from table.roll import Entry, Roll, Throw
from table.snapshot import SessionView
from table.state import CIRCLE, Moment, State

SILENCE = 4 * 3600  # seconds without a roll, after which the next begins a new stretch of the log
SHEET = TypeAdapter(Sheet)
CIRCLE_SHEET = TypeAdapter(Circle)


class Archive(Protocol):
    """What has left memory."""

    def roll(self, roll_id: int) -> Roll | None: ...
    def event(self, event_id: int) -> PastEvent | None: ...


class Draft:
    def __init__(self, state: State, now: Moment, by: Role, archive: Archive) -> None:
        self.before, self.now, self.by, self.archive = state, now, by, archive
        self.game, self.live = copy(state.game), copy(state.live)
        self.circle, self.sheets, self.rolls = state.circle, dict(state.sheets), dict(state.rolls)
        self.revision = state.game.revision + 1
        self.summary = ""  # a command that leaves this empty is not logged
        self.remarks: list[str] = []
        self.changes: list[Change] = []
        self.remembered: dict[str, JsonValue] = {}
        self.touched: dict[int, None] = {}  # rolls to store, in order
        self.roll_id: int | None = None
        self.investigator_id: str | None = None
        self.declaration_id: int | None = None
        self.throw: tuple[Throw, Landed] | None = None
        self.session: Session | None = None
        self.ended: int | None = None
        self.erased: Roll | None = None
        self.undoes: int | None = None
        self.retimed: tuple[int, float] | None = None

    def find_roll(self, roll_id: int) -> Roll | None:
        return self.rolls.get(roll_id) or self.archive.roll(roll_id)

    def roll(self, roll_id: int, seen: int | None = None) -> Roll:
        """The roll that a command acts on, provided it has not changed since the revision `seen`."""
        roll = self.find_roll(roll_id)
        if not roll or (roll.hidden and not outranks(self.by, "gm")):
            raise NotFound(f"There is no roll {roll_id}.")
        if seen is not None and roll.revision > seen:
            raise Stale("That roll has just changed. Look again before you act on it.")
        self.roll_id = roll.id
        return roll

    def keep(self, roll: Roll) -> Roll:
        """Store a roll as it is. `ledger.post` also makes the sheets follow."""
        self.rolls[roll.id] = roll
        self.touched[roll.id] = None
        return roll

    def sheet(self, investigator_id: str) -> Sheet:
        if investigator_id not in self.sheets:
            raise NotFound(f"There is no investigator {investigator_id}.")
        return self.sheets[investigator_id]

    def put(
        self,
        subject: str,
        sheet: Sheet | Circle | None,
        cause: str = "",
        roll_id: int | None = None,
        entry: Entry | None = None,
    ) -> None:
        """Replace, add or remove a sheet, and note each value that changes."""
        for path, before, after in _differences(self.plain(subject), _plain(sheet)):
            self.changes.append(Change(subject, path, before, after, cause, roll_id, entry))
            self.touch(subject, path)
        if isinstance(sheet, Circle):
            self.circle = sheet
        elif sheet:
            self.sheets[subject] = sheet
        else:
            del self.sheets[subject]
            self.game.changed = {
                k: at for k, at in self.game.changed.items() if not k.startswith(f"{subject}.")
            }

    def plain(self, subject: str) -> JsonValue:
        return _plain(self.circle if subject == CIRCLE else self.sheets.get(subject))

    @property
    def party(self) -> Party:
        return Party(self.circle, dict(self.sheets))

    def put_party(self, party: Party) -> None:
        self.put(CIRCLE, party.circle)
        for investigator_id, sheet in party.sheets.items():
            self.put(investigator_id, sheet)

    def touch(self, subject: str, path: str) -> None:
        self.game.changed = {**self.game.changed, f"{subject}.{path}": self.revision}

    def changed_since(self, seen: int, subject: str, path: str) -> bool:
        return self.before.game.changed.get(f"{subject}.{path}", 0) > seen

    def begin_session(self) -> SessionView:
        self.game.last_session += 1
        name = self.game.session_name if self.circle.in_session else ""
        session = SessionView(id=self.game.last_session, name=name, started=self.now.wall)
        self.live.session, self.live.session_touched = session, self.now.monotonic
        self.live.first_session = self.live.first_session or session.id
        self.label_session()
        return session

    def label_session(self) -> None:
        """Store the current stretch of the log under the assignment being played."""
        if session := self.session_going_on:
            self.session = Session(session.id, session.name, self.assignment, session.started)

    @property
    def assignment(self) -> str:
        return self.circle.assignment.name if self.circle.assignment else ""

    @property
    def session_going_on(self) -> SessionView | None:
        return self.live.session if self.now.monotonic - self.live.session_touched <= SILENCE else None

    def ready_train_dice(self) -> None:
        """Where nobody starts game sessions, the next one begins when play does."""
        waiting = any(sheet.train_waiting for sheet in self.sheets.values())
        if waiting and not (self.circle.in_session or self.session_going_on):
            for investigator_id, sheet in start_session(Party(Circle(), self.sheets)).sheets.items():
                self.put(investigator_id, sheet, "A game session began by itself.")

    def new_roll(self, like: Roll) -> Roll:
        """`like` with the next id, in the current stretch of the log."""
        self.ready_train_dice()
        session = self.session_going_on or self.begin_session()
        self.live.session_touched = self.now.monotonic
        self.game.last_roll += 1
        return replace(
            like, id=self.game.last_roll, session_id=session.id, assignment=self.assignment, at=self.now.wall
        )


def _plain(sheet: Sheet | Circle | None) -> JsonValue:
    plain: JsonValue = None
    if isinstance(sheet, Circle):
        plain = CIRCLE_SHEET.dump_python(sheet, mode="json")
    elif sheet:
        plain = SHEET.dump_python(sheet, mode="json")
    return plain


def _differences(
    before: JsonValue, after: JsonValue, path: str = ""
) -> Iterator[tuple[str, JsonValue, JsonValue]]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before:
            yield from _differences(before[key], after[key], f"{path}.{key}".lstrip("."))
    else:
        yield path, before, after
