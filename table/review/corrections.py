"""The photos of corrected rolls as a labelled folder, which `gilded-tower evaluate` reads."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from table.commands import SeenDie
from table.review.archive import Member, zipped
from table.review.fairness import CORRECTED
from table.review.log import LEFT_OUT, reading
from table.roll import Roll, Throw
from table.storage.folder import Folder
from table.storage.reading import read_landing, read_roll

ABOUT = {
    "source": "A Gilded Tower's log",
    "licence": "none stated",
    "credit": "Boxes and values are the reader's own, except for the values that the players corrected.",
    "use": "check",
    "about": "Throws in which a die was misread.",
}


def labelled_folder(folder: Folder) -> Iterator[Member]:
    """Its files, with `labels.json` last."""
    images = []
    with reading(folder) as db:
        for roll, throw in _corrected_throws(db):
            if throw.photo and (folder.photos / throw.photo).exists():
                images.append({"file": f"roll-{roll.id}-throw-{throw.id}.jpg", **_labels(db, roll, throw)})
                yield images[-1]["file"], folder.photos / throw.photo
    yield "labels.json", json.dumps({**ABOUT, "images": images}, indent=1).encode()


def zipped_folder(folder: Folder) -> Iterator[bytes]:
    return zipped((f"corrected/{name}", content) for name, content in labelled_folder(folder))


def write_folder(folder: Folder, target: Path) -> int:
    """Gives the number of photos."""
    target.mkdir(parents=True, exist_ok=True)
    photos = 0
    for name, content in labelled_folder(folder):
        (target / name).write_bytes(content if isinstance(content, bytes) else content.read_bytes())
        photos += isinstance(content, Path)
    return photos


def _corrected_throws(db: sqlite3.Connection) -> Iterator[tuple[Roll, Throw]]:
    for roll_id, throw_id in db.execute(
        f"""SELECT DISTINCT roll_id, throw_id FROM dice WHERE {CORRECTED}
            AND roll_id NOT IN (SELECT id FROM rolls WHERE {LEFT_OUT}) ORDER BY throw_id"""
    ):
        roll = read_roll(db, roll_id)
        # A die added by hand has no place on the photo, so a reader that found it would be marked wrong.
        if roll and all(die.reading or die.standing != "counted" for die in roll.dice):
            yield roll, next(throw for throw in roll.throws if throw.id == throw_id)


def _labels(db: sqlite3.Connection, roll: Roll, throw: Throw) -> dict[str, Any]:
    """Dice that nobody vouched for, such as those left from an earlier roll, are not scored."""
    landed = read_landing(db, throw.id)
    vouched = {
        die.reading.track: die
        for die in roll.dice
        if die.reading and die.reading.throw_id == throw.id and die.standing == "counted" and not die.doubt
    }
    dice, ignore = [], []
    for seen in (*landed.new, *landed.doubtful, *landed.old) if landed else ():
        if seen.doubt == "covered":
            continue
        if die := vouched.get(seen.track):
            kind, _ = die.kind_for(roll.investigator_id)
            dice.append({"box": _box(seen, throw), "value": die.value, "kind": kind, "read": seen.value})
        else:
            ignore.append(_box(seen, throw))
    return {"dice": dice, "ignore": ignore}


def _box(die: SeenDie, throw: Throw) -> list[int]:
    box = (die.x - die.size / 2 - throw.left, die.y - die.size / 2 - throw.top, die.size, die.size)
    return [round(length * throw.scale) for length in box]
