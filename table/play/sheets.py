"""Taps on a sheet."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from rules import editing, harm
from rules.advancement import Advancement, advance
from rules.errors import require
from rules.sheet import Gauge, Sheet
from rules.spending import recover
from rules.wording import word
from table import commands
from table.commands.sheets import DriveFields, SheetFile
from table.errors import Forbidden, Refused
from table.play.draft import SHEET, Draft

MOST_INVESTIGATORS = 24


def create(draft: Draft, command: commands.CreateInvestigator | commands.ImportSheet) -> None:
    fields = _read_file(command.text) if isinstance(command, commands.ImportSheet) else command.sheet
    sheet = _edited(Sheet(fields.name or ""), fields)
    check_place(draft, sheet)
    # Not a counter: dice are taught by this id, and those lessons outlive a restored or damaged log.
    draft.investigator_id = hashlib.sha256(command.request_id.encode()).hexdigest()[:12]
    draft.put(draft.investigator_id, sheet)
    draft.summary = f"{sheet.name} joined the circle."


def check_place(draft: Draft, sheet: Sheet, investigator_id: str | None = None) -> None:
    """Refuse a sheet for which the table has no room, or whose name another bears."""
    others = [other.name.casefold() for id_, other in draft.sheets.items() if id_ != investigator_id]
    require(len(others) < MOST_INVESTIGATORS, f"A table keeps {MOST_INVESTIGATORS} sheets at most.")
    require(sheet.name.casefold() not in others, f"There is already an investigator called {sheet.name}.")


def export(sheet: Sheet) -> str:
    plain = {"format": "gilded-tower-sheet", "version": 1, "sheet": SHEET.dump_python(sheet, mode="json")}
    return json.dumps(plain, ensure_ascii=False, indent=2) + "\n"


def change(draft: Draft, command: commands.OnSheet) -> None:
    sheet = draft.sheet(command.investigator_id)
    after, did = _changed(draft, sheet, command)
    draft.put(command.investigator_id, after)
    draft.investigator_id = command.investigator_id
    draft.summary = f"{sheet.name}{did}."


def _changed(draft: Draft, sheet: Sheet, command: commands.OnSheet) -> tuple[Sheet | None, str]:
    rules = draft.game.rules
    match command:
        case commands.EditSheet():
            after = _edited(sheet, command.sheet)
            if after.retired != sheet.retired and not commands.outranks(draft.by, "gm"):
                raise Forbidden("Only the GM retires an investigator, or brings one back.")
            check_place(draft, after, command.investigator_id)
            return after, "’s sheet was edited"
        case commands.TakeMark():
            return harm.take_mark(sheet, command.harm), f" took a {word(command.harm, rules)} mark"
        case commands.ClearMark():
            return harm.clear_mark(sheet, command.harm), f" cleared a {word(command.harm, rules)} mark"
        case commands.DescribeScar():
            return harm.describe_scar(sheet, command.text, command.lowered, command.raised), " bears a scar"
        case commands.BringToSafety():
            return harm.bring_to_safety(sheet), " was brought to safety"
        case commands.Retire():
            return harm.retire(sheet), " retired"
        case commands.AddGear():
            return editing.add_gear(sheet, command.name), " named a piece of gear"
        case commands.Advance():
            picks = Advancement(command.action_point, command.drive_points, command.ability, command.gild)
            return advance(sheet, picks), " advanced"
        case commands.RecoverDrive():
            return recover(sheet, command.drive, command.points, rules), " recovered between scenes"
        case commands.RemoveInvestigator():
            return None, " left the circle"
    raise NotImplementedError(type(command))


def _edited(sheet: Sheet, fields: commands.SheetFields) -> Sheet:
    changes: dict[str, Any] = {name: value for name, value in fields if value is not None}
    if fields.drives:
        changes["drives"] = {drive: _gauge(sheet.drives[drive], new) for drive, new in fields.drives.items()}
    for name, value in changes.items():
        if isinstance(value, Mapping):
            changes[name] = {**getattr(sheet, name), **value}
    return editing.edit(sheet, **changes)


def _gauge(old: Gauge, new: DriveFields) -> Gauge:
    maximum = old.maximum if new.maximum is None else new.maximum
    if new.available is not None:
        return Gauge(new.available, maximum)
    return Gauge(maximum if old.full else min(old.available, maximum), maximum)


def _read_file(text: str) -> commands.SheetFields:
    try:
        plain = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_once_each)
        return SheetFile.model_validate_json(json.dumps(plain), strict=True).sheet
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80] or "the file"
        raise Refused(f"That is not a sheet this version can import. At {where}: {first['msg']}.") from error
    except (ValueError, RecursionError) as error:
        raise Refused(f"That is not an exported sheet, which is JSON: {error}.") from error


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in pairs:
        if key in plain:
            raise Refused(f"That sheet gives {key[:40]!r} twice.")
        plain[key] = value
    return plain
