"""A picture in, its dice out: faces by the networks, kinds by colour, both with what has been taught."""

import threading

from vision.die import Die
from vision.faces import FaceReader, Logo
from vision.frame import Pixels
from vision.kinds import with_kinds
from vision.lessons import LessonBook, Lessons


class Reader:
    """Threads take turns, since a second set of networks costs 30 MB and a reading only milliseconds."""

    def __init__(self, book: LessonBook | None = None) -> None:
        self._faces = FaceReader()
        self._book = book
        self._turn = threading.Lock()

    def read(self, pixels: Pixels) -> list[Die]:
        lessons = self._book.current() if self._book else Lessons()
        logos = [Logo(logo.value, logo.portrait) for logo in lessons.logos]
        with self._turn:
            dice = self._faces.read(pixels, logos)
        return with_kinds(pixels, dice, lessons.looks)
