"""A change to a sheet, in words."""

from pydantic import JsonValue

from rules.house import HouseRules
from rules.names import ACTIONS
from rules.wording import word
from table.record import Change, PastEvent
from table.snapshot import ChangeView
from table.state import CIRCLE, State

_LABELS = {
    "marks": "{} marks",
    "resisted": "{} resistances spent",
    "harm_boxes": "{} resistances",
    "resources_spent": "{} spent",
    "assignment.name": "Assignment",
    "assignment.sessions": "Game sessions this assignment",
    "abilities_due": "Abilities to choose",
    "advancements_due": "Advancements to choose",
    "train_waiting": "Train dice for the next game session",
    "gilded": "Gilded actions",
}
_STATES = {  # when false, and when true
    "in_session": ("between game sessions", "playing a game session"),
    "incapacitated": ("no longer incapacitated", "incapacitated"),
    "retired": ("back in play", "retired"),
    "": ("sheet removed", "sheet added"),
}
_LONGEST = 60


def change_view(state: State, event: PastEvent) -> ChangeView:
    names = {CIRCLE: "The circle"} | {id_: sheet.name for id_, sheet in state.sheets.items()}
    return ChangeView(
        event_id=event.id,
        at=event.at,
        cause="; ".join(dict.fromkeys(change.cause for change in event.changes)),
        roll_id=event.changes[-1].roll_id,
        lines=tuple(
            _line(change, names.get(change.subject, "A former investigator"), state.game.rules)
            for change in event.changes
        ),
        undone=event.undone,
    )


def _line(change: Change, name: str, rules: HouseRules) -> str:
    """For example "Kat: Nerve 3 → 2"."""
    if change.path in _STATES:
        return f"{name}: {_STATES[change.path][bool(change.after)]}"
    return (
        f"{name}: {_label(change.path, rules)} {_brief(change.before, rules)} → {_brief(change.after, rules)}"
    )


def _label(path: str, rules: HouseRules) -> str:
    field, *rest = path.split(".")
    if path in _LABELS or not rest:
        return _LABELS.get(path, field.replace("_", " ").capitalize())
    return _LABELS.get(field, "{} maximum" if rest[-1] == "maximum" else "{}").format(word(rest[0], rules))


def _brief(value: JsonValue, rules: HouseRules) -> str:
    match value:
        case {"harm": str(harm), "text": text}:
            value = text or word(harm, rules)
        case {"name": name}:
            value = name or "unnamed"
        case list():
            value = ", ".join(_brief(each, rules) for each in value)
        case str() if value in ACTIONS:
            value = word(value, rules)
    text = " ".join(str("" if value is None else value).split()) or "none"
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
