"""A die as the reader saw it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["standard", "gilded", "risk"]
Doubt = Literal["unreadable", "cocked", "stacked", "cut-off"]


@dataclass(frozen=True)
class Die:
    x: float  # the centre of the top face, in the picture's own pixels
    y: float
    size: float  # the top face's edge, in the same pixels
    value: int
    doubt: Doubt | None = None  # why the value cannot be trusted
    portrait: str = ""  # of a face that may be a logo, so that it can be taught
    kind: Kind = "standard"
    kind_sure: bool = True
    colour: tuple[float, ...] = ()  # the body's, by which a taught look is recognised
    look: str = ""  # that colour's everyday name, such as "dark red"
    own_kinds: Mapping[str, Kind] = field(default_factory=dict)  # by the id of an owner who taught this look

    @property
    def sure(self) -> bool:
        return self.doubt is None and self.kind_sure

    @property
    def label(self) -> str:
        return label(self.value, self.kind, self.sure)


def label(value: int, kind: str, sure: bool) -> str:
    """A die as `gilded-tower judge` takes it, with a question mark for doubt."""
    return f"{'' if kind == 'standard' else kind[0]}{value}{'' if sure else '?'}"
