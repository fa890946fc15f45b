"""The game's fixed vocabulary."""

from collections.abc import Mapping
from typing import Literal, get_args

Drive = Literal["nerve", "cunning", "intuition"]
Action = Literal["move", "strike", "control", "sway", "read", "hide", "survey", "focus", "sense"]
Harm = Literal["body", "brain", "bleed"]
Resistance = Drive | Harm
Stakes = Literal["low", "normal", "high"]
Kind = Literal["standard", "gilded", "risk"]
Outcome = Literal["critical-failure", "failure", "mixed", "full", "critical"]
Resource = Literal["stitch", "refresh", "train"]

DRIVES: tuple[Drive, ...] = get_args(Drive)
ACTIONS: tuple[Action, ...] = get_args(Action)
HARMS: tuple[Harm, ...] = get_args(Harm)
RESISTANCES: tuple[Resistance, ...] = (*DRIVES, *HARMS)
STAKES: tuple[Stakes, ...] = get_args(Stakes)
KINDS: tuple[Kind, ...] = get_args(Kind)
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)  # worst first
SUCCESSES: tuple[Outcome, ...] = ("mixed", "full", "critical")
RESOURCES: tuple[Resource, ...] = get_args(Resource)

ACTIONS_OF: Mapping[Drive, tuple[Action, ...]] = {
    "nerve": ("move", "strike", "control"),
    "cunning": ("sway", "read", "hide"),
    "intuition": ("survey", "focus", "sense"),
}
DRIVE_OF: Mapping[Action, Drive] = {action: drive for drive in DRIVES for action in ACTIONS_OF[drive]}

SPECIALTIES: Mapping[str, tuple[str, ...]] = {
    "face": ("journalist", "magician"),
    "muscle": ("explorer", "soldier"),
    "scholar": ("doctor", "professor"),
    "slink": ("criminal", "detective"),
    "weird": ("medium", "occultist"),
}
ROLE_OF: Mapping[str, str] = {specialty: role for role, pair in SPECIALTIES.items() for specialty in pair}
