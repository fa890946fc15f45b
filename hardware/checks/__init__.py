"""Measurements taken from the model itself, each against its limit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    check: str
    subject: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def passed(self) -> bool:
        return self.room >= 0

    @property
    def room(self) -> float:
        if self.at_most is not None:
            return self.at_most - self.value
        return self.value - (self.at_least or 0)

    @property
    def limit(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g}"
        return f"at least {self.at_least:g}"

    @property
    def measured(self) -> str:
        return f"{round(self.value, 2 if abs(self.value) < 100 else 0) + 0:g} {self.unit}".strip()

    def __str__(self) -> str:
        return f"{self.check}, {self.subject}: {self.measured} ({self.limit})"
