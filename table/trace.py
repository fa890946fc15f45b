"""A change to a sheet, in words."""

from pydantic import JsonValue

from rules.house import HouseRules
from rules.wording import word
from table.record import Change

_LABELS = {
    "ratings": "{}",
    "marks": "{} marks",
    "resisted": "{} resistances spent",
    "harm_boxes": "{} resistances",
    "resources_spent": "{} spent",
    "assignment": "Assignment {}",
}
_LONGEST = 60


def describe(change: Change, name: str, rules: HouseRules) -> str:
    """For example "Kat: Nerve 3 → 2"."""
    if not change.path:
        return f"{name}: sheet {'added' if change.after else 'removed'}"
    field, *rest = change.path.split(".")
    if field == "drives":
        label = word(rest[0], rules) + (" maximum" if rest[1] == "maximum" else "")
    elif rest:
        label = _LABELS[field].format(word(rest[0], rules))
    else:
        label = field.replace("_", " ").capitalize()
    return f"{name}: {label} {_brief(change.before)} → {_brief(change.after)}"


def _brief(value: JsonValue) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return _brief(value.get("text") or value.get("name") or value.get("harm") or "unnamed")
    if isinstance(value, list):
        value = ", ".join(map(_brief, value))
    text = " ".join(str("" if value is None else value).split()) or "none"
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
