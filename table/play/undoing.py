"""Reversing what one event did to the sheets."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from rules.errors import require
from rules.sheet import Sheet
from table.commands import COMMANDS, UndoChange, outranks
from table.errors import Forbidden, NotFound, Refused
from table.play.draft import CIRCLE_SHEET, SHEET, Draft
from table.play.ledger import shift
from table.play.sheets import check_place
from table.record import Change, PastEvent
from table.roll import Entry, Roll
from table.state import CIRCLE

_SINCE = "That has changed again since. Undo the later change first."


def undo(draft: Draft, command: UndoChange) -> None:
    event = draft.archive.event(command.event_id)
    if not event or not event.changes:
        raise NotFound(f"Event {command.event_id} changed no sheet.")
    require(not event.undone, "That change has already been undone.")
    if _needs_gm(draft, event) and not outranks(draft.by, "gm"):
        raise Forbidden("Only the GM can undo that.")
    causes = dict.fromkeys(change.cause.removesuffix(".") for change in event.changes)
    draft.summary = f"Undone: {'; '.join(causes)}."
    draft.undoes = command.event_id
    sheets: dict[str, Any] = {}
    for change in reversed(event.changes):
        if change.entry and change.roll_id and draft.find_roll(change.roll_id):
            _unpost(draft, draft.roll(change.roll_id), change, change.entry)
        else:
            sheets[change.subject] = _reversed(
                sheets.get(change.subject) or draft.plain(change.subject), change
            )
    for subject, plain in sheets.items():
        try:
            adapter = CIRCLE_SHEET if subject == CIRCLE else SHEET
            sheet = adapter.validate_python(plain) if plain else None
        except ValidationError as error:
            rule = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise Refused(f"That cannot be undone now. {rule}") from error
        if isinstance(sheet, Sheet):
            check_place(draft, sheet, subject)
        draft.put(subject, sheet)
    require(draft.changes, "The sheet is already as it was before that.")


def _needs_gm(draft: Draft, event: PastEvent) -> bool:
    """Undoing an undo does the first thing again, so that is what decides."""
    while event.undoes and (earlier := draft.archive.event(event.undoes)):
        event = earlier
    command = COMMANDS.get(event.command)
    return bool(command and command.least_role == "gm") or any(
        change.path == "retired" or not change.path for change in event.changes
    )


def _unpost(draft: Draft, roll: Roll, change: Change, left: Entry) -> None:
    """The roll remembers the undo, so that voiding it later does not give the same point back again."""
    account = left.account
    entry = next((each for each in roll.ledger if each.account == account), Entry(account, 0, 0))
    require(entry.posted == left.posted, _SINCE)
    assert isinstance(change.before, int) and isinstance(change.after, int)
    amount = (change.before - change.after) * (-1 if account.resistance else 1)
    sheet, moved = shift(draft.sheet(change.subject), account, amount)
    if moved != amount:
        draft.remarks.append(f"Only {abs(moved)} of {abs(amount)} could be undone on {sheet.name}’s sheet.")
    entry = replace(entry, posted=entry.posted + moved, undone=True)
    draft.put(change.subject, sheet, roll_id=roll.id, entry=entry)
    draft.keep(replace(roll, ledger=(*(each for each in roll.ledger if each.account != account), entry)))


def _reversed(sheet: Any, change: Change) -> Any:
    """A count moves back by as much as it moved. Anything else must still be as the change left it."""
    if not change.path:
        require(sheet == change.after, _SINCE)
        return change.before
    *parents, key = change.path.split(".")
    holder = sheet
    for parent in parents:
        holder = holder and holder[parent]
    require(holder, _SINCE)
    if type(change.before) is int and type(change.after) is int:
        holder[key] += change.before - change.after
    else:
        require(holder[key] == change.after, _SINCE)
        holder[key] = change.before
    return sheet
