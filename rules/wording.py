"""The words that the table sees."""

from collections.abc import Mapping

from rules.house import QUICKSTART, HouseRules
from rules.names import Kind

_WORDS = {
    "critical-failure": "Critical failure",
    "mixed": "Mixed success",
    "full": "Full success",
    "critical": "Critical success",
    "gm": "GM",
}
_SCREEN_WORDS = {**_WORDS, "mixed": "Partial success", "brain": "Mind", "gm": "Circle Master"}
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def word(name: str, rules: HouseRules = QUICKSTART) -> str:
    """What this table calls an outcome, drive, action, harm or resource, or the `"gm"`."""
    return (_SCREEN_WORDS if rules.screen_wording else _WORDS).get(name, name.capitalize())


def describe_dice(counts: Mapping[Kind, int]) -> str:
    """For example "two standard, one gilded"."""
    parts = [f"{_NUMBERS[n] if n < len(_NUMBERS) else n} {kind}" for kind, n in counts.items() if n]
    return ", ".join(parts) or "no dice"
