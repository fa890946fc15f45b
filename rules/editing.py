"""Changes that a player makes to a sheet by hand."""

from dataclasses import replace
from typing import Any

from rules.errors import require
from rules.sheet import Sheet, resistance_boxes


def edit(sheet: Sheet, **changes: Any) -> Sheet:
    """Like `dataclasses.replace`, but a spent resistance whose box is edited away is forgotten."""
    boxes = resistance_boxes(changes.get("drives", sheet.drives), changes.get("harm_boxes", sheet.harm_boxes))
    resisted = {source: max(0, min(spent, boxes[source])) for source, spent in sheet.resisted.items()}
    return replace(sheet, **{"resisted": resisted, **changes})


def add_gear(sheet: Sheet, name: str) -> Sheet:
    require(name.strip(), "A piece of gear needs a name.")
    return replace(sheet, gear=(*sheet.gear, name.strip()))
