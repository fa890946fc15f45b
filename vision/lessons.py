"""What the tower has been taught, kept in one file that the command and the running tower share."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from vision.colour import Colour, distances
from vision.die import Die, Kind
from vision.kinds import ALIKE, CLEAR_LEAD, Look

FILE_NAME = "lessons.json"
COLOURS_KEPT = 24  # for each look, the newest


class LessonError(ValueError):
    """A lesson cannot be taught, found or loaded."""


@dataclass(frozen=True)
class LogoFace:
    id: int
    value: Annotated[int, Field(ge=1, le=6)]
    name: str  # the colour of the die that carries it
    portrait: str

    def __str__(self) -> str:
        return f"a logo on {self.name} dice counts as {self.value}"


class Lessons(BaseModel):
    format: Literal[1] = 1
    last_id: int = 0
    looks: list[Look] = []
    logos: list[LogoFace] = []

    def next_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def listed(self) -> list[Look | LogoFace]:
        taught: list[Look | LogoFace] = [*self.looks, *self.logos]
        return sorted(taught, key=lambda lesson: lesson.id)

    def warnings(self) -> list[str]:
        """One for each pair of looks that were taught as different kinds but cannot be told apart."""
        return [
            f"Lessons {first.id} ({first}) and {second.id} ({second}) look too alike to tell apart. "
            "The tower will ask about these dice until one of the two is forgotten."
            for index, first in enumerate(self.looks)
            for second in self.looks[index + 1 :]
            if first.owner == second.owner
            and first.kind != second.kind
            and distances(first.colours, second.colours).min() < CLEAR_LEAD
        ]


class LessonBook:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._loaded: tuple[bytes | None, Lessons] = (None, Lessons())

    def current(self) -> Lessons:
        """The lessons now on disk, whoever wrote them. Parsed again only when they have changed."""
        stored = self._path.read_bytes() if self._path.is_file() else None
        if stored != self._loaded[0]:
            try:
                self._loaded = (stored, Lessons() if stored is None else Lessons.model_validate_json(stored))
            except ValidationError as error:
                raise LessonError(
                    f"{self._path} is damaged or from a newer version; move it away to start teaching afresh"
                ) from error
        return self._loaded[1]

    def teach_kind(self, kind: Kind, dice: Sequence[Die], owner: str | None = None) -> list[Look]:
        """Learn that these dice are of this kind. Returns the looks that they joined or started."""
        # A doubtful find may be no die at all, so it teaches only where there is nothing better.
        examples = [die for die in dice if die.doubt is None] or dice
        if not examples:
            raise LessonError("no dice were found, so nothing was taught")
        taught: dict[int, Look] = {}
        with self._changing() as lessons:
            for die in examples:
                look = _joined(lessons, kind, owner, die)
                lessons.looks = [*(other for other in lessons.looks if other.id != look.id), look]
                taught[look.id] = look
        return list(taught.values())

    def teach_logo(self, value: int, portrait: str, name: str) -> LogoFace:
        """Learn that this face counts as `value`. Correcting the same die again replaces the lesson."""
        with self._changing() as lessons:
            logo = LogoFace(lessons.next_id(), value, name, portrait)
            lessons.logos = [*(other for other in lessons.logos if other.portrait != portrait), logo]
        return logo

    def forget(self, ids: Sequence[int]) -> None:
        with self._changing() as lessons:
            if unknown := sorted(set(ids) - {lesson.id for lesson in lessons.listed()}):
                raise LessonError(f"there is no lesson {unknown[0]}")
            lessons.looks = [look for look in lessons.looks if look.id not in ids]
            lessons.logos = [logo for logo in lessons.logos if logo.id not in ids]

    @contextmanager
    def _changing(self) -> Iterator[Lessons]:
        with FileLock(self._path.with_suffix(".lock")):
            lessons = self.current().model_copy()
            yield lessons
            draft = self._path.with_suffix(".draft")
            with draft.open("wb") as file:
                file.write(lessons.model_dump_json().encode())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)


def _joined(lessons: Lessons, kind: Kind, owner: str | None, die: Die) -> Look:
    colour = Colour(*die.colour)
    for look in lessons.looks:
        if (look.kind, look.owner) == (kind, owner) and distances([colour], look.colours).min() < ALIKE:
            return replace(look, colours=(*look.colours, colour)[-COLOURS_KEPT:])
    return Look(lessons.next_id(), kind, die.look, (colour,), owner)
