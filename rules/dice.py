"""A die as the rules see it."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.errors import require
from rules.names import KINDS, Kind

MAX_POOL = 6
FACES = range(1, 7)
_PREFIXES: Mapping[str, Kind] = {"": "standard", "g": "gilded", "r": "risk"}


@dataclass(frozen=True)
class Die:
    value: int
    kind: Kind = "standard"

    def __post_init__(self) -> None:
        require(self.value in FACES, f"A die shows 1 to 6, not {self.value}.")
        require(self.kind in KINDS, f"A die is standard, gilded or risk, not {self.kind!r}.")


def parse_die(text: str) -> Die:
    """Read `5`, `g5` (gilded) or `r5` (risk)."""
    prefix, face = text[:-1].lower(), text[-1:]
    require(
        prefix in _PREFIXES and face in map(str, FACES),
        f"{text!r} is not a die: write 1 to 6, with g in front for gilded or r for risk.",
    )
    return Die(int(face), _PREFIXES[prefix])
