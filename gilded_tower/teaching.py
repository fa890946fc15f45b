"""Teaching at the table: looks from the next throws, and logo faces from corrections."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from table.snapshot import Correction
from vision.die import Die, Kind
from vision.lessons import LessonBook, LessonError
from vision.sightings import Landed
from web.ports import Declined, Lesson, Teaching

PATIENCE_SECONDS = 120  # so that a forgotten lesson cannot swallow a real roll later
STRAGGLER_SECONDS = 1.0

log = logging.getLogger(__name__)


class Teacher:
    def __init__(self, book: LessonBook, clock: Callable[[], float] = time.monotonic) -> None:
        self._book = book
        self._clock = clock
        self._lock = threading.Lock()
        self._wanted: list[Kind] = []
        self._owner: str | None = None
        self._lapses = 0.0
        self._report = ""
        self._last_throw: tuple[Kind, float] | None = None

    def teach(self, kinds: Sequence[Kind], owner: str | None) -> None:
        with self._lock:
            self._wanted, self._owner, self._report, self._last_throw = list(kinds), owner, "", None
            self._lapses = self._clock() + PATIENCE_SECONDS

    def teaching(self) -> Teaching:
        with self._lock:
            return Teaching(self._next_kind(), self._owner, self._report)

    def lessons(self) -> list[Lesson]:
        lessons = self._book.current()
        return [
            *(Lesson(str(look.id), look.name, kind=look.kind, owner=look.owner) for look in lessons.looks),
            *(Lesson(str(logo.id), logo.name, value=logo.value) for logo in lessons.logos),
        ]

    def warnings(self) -> list[str]:
        return self._book.current().warnings()

    def forget(self, lesson: str) -> None:
        try:
            self._book.forget([int(lesson)])
        except ValueError as error:
            raise Declined("That lesson has already been forgotten.") from error
        except OSError as error:
            raise Declined(f"The lessons cannot be saved: {error.strerror}.") from error
        with self._lock:
            self._report = ""

    def takes(self, landed: Landed) -> bool:
        """Whether this landing was part of a lesson, and so is no roll."""
        with self._lock:
            dice = list(landed.new.values())
            last = self._last_throw
            if last and not landed.hand and landed.since - last[1] <= STRAGGLER_SECONDS:
                self._learn(last[0], dice)
                return True
            if (kind := self._next_kind()) is None:
                return False
            self._lapses = self._clock() + PATIENCE_SECONDS
            if landed.doubtful:
                self._report = "Those knocked dice already in the tray. Empty it and throw again."
            elif self._learn(kind, dice):
                self._last_throw = (self._wanted.pop(0), landed.seconds)
            return True

    def corrected(self, correction: Correction) -> None:
        """A face that the reader could not make out is a logo, and counts from now on as it was corrected."""
        if correction.portrait and correction.doubt == "unreadable":
            try:
                self._book.teach_logo(correction.value, correction.portrait, correction.look)
            except (LessonError, OSError) as error:
                log.warning("The corrected face was not learnt: %s", error)

    def _next_kind(self) -> Kind | None:
        return self._wanted[0] if self._wanted and self._clock() < self._lapses else None

    def _learn(self, kind: Kind, dice: Sequence[Die]) -> bool:
        try:
            looks = self._book.teach_kind(kind, dice, self._owner)
        except (LessonError, OSError) as error:
            self._report = f"Nothing was taught: {error}"
            return False
        learnt = "; ".join(dict.fromkeys(map(str, looks)))
        self._report = f"Learnt: {learnt}."
        return True
