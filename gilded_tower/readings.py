"""Picture files through the reader, for the commands that take them."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from gilded_tower.commands import complain, explaining
from gilded_tower.home import data_folder
from rules import dice as game
from rules.house import QUICKSTART
from rules.judging import judge
from rules.names import Outcome
from vision.die import Die
from vision.frame import Pixels
from vision.lessons import LessonBook, LessonError
from vision.pictures import PictureError, load_picture
from vision.reader import Reader


@dataclass(frozen=True)
class Reading:
    path: Path
    pixels: Pixels
    dice: list[Die]
    ms: float

    @property
    def outcome(self) -> Outcome | None:
        if not 1 <= len(self.dice) <= game.MAX_POOL:
            return None
        return judge([game.Die(die.value, die.kind) for die in self.dice], QUICKSTART).outcome


def read_files(paths: Sequence[Path]) -> Iterator[Reading]:
    """A bad file is reported and passed over; the command then fails once the others are done."""
    reader, failed = Reader(LessonBook(data_folder())), False
    for path in paths:
        try:
            pixels = load_picture(path)
        except PictureError as error:
            complain(f"{path}: {error}")
            failed = True
            continue
        started = time.perf_counter()
        with explaining(LessonError):
            dice = reader.read(pixels)
        yield Reading(path, pixels, dice, (time.perf_counter() - started) * 1000)
    if failed:
        raise click.exceptions.Exit(1)
