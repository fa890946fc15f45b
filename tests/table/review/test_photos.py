import os

import pytest

from table import commands as c
from table.review import photos, scratch


@pytest.fixture
def rolls(evening):
    """Five, each with a photo of 400 kB."""
    rolls = [evening.drop(face) for face in "12345"]
    for photo in evening.table.folder.photos.iterdir():
        os.truncate(photo, 400_000)
    return rolls


def with_photos(evening, rolls, ask):
    return [roll.id for roll in rolls if not ask(photos.pruned, evening.table.folder, roll.id)]


def test_photos_within_the_budget_all_stay(evening, rolls, ask):
    photos.prune(evening.table.folder)
    assert ask(photos.usage, evening.table.folder) == photos.Usage(5, 2_000_000, 1_000_000_000)


def test_the_oldest_photos_make_room_and_every_roll_stays(evening, rolls, ask):
    evening.on(rolls[1], c.CorrectDie, die=rolls[1].dice[0].number, value=6)
    (keepsake := evening.table.folder.photos / "mine.jpg").write_bytes(b"not the tower's")
    with evening.table.writing() as db:
        photos.set_budget(db, 1)
    photos.prune(evening.table.folder)
    assert with_photos(evening, rolls, ask) == [2, 5]
    assert evening.log == ["1", "6", "3", "4", "5"]
    assert keepsake.exists()


def test_scratch_left_by_a_pulled_plug_is_swept_and_scratch_in_use_is_not(evening):
    folder = evening.table.folder
    (left := folder.root / f"{scratch.PREFIX}old").mkdir()
    os.utime(left, (0, 0))
    with scratch.scratch_folder(folder) as in_use:
        scratch.sweep(folder)
        assert (left.exists(), in_use.root.exists()) == (False, True)


def test_tonights_photo_outlasts_those_of_a_log_that_was_set_aside(evening, rolls, ask):
    folder = evening.table.folder
    evening.table.close()
    folder.database.write_bytes(b"damaged" * 200)
    evening.restart()
    tonight = evening.drop("6")
    with evening.table.writing() as db:
        photos.set_budget(db, 1)
    photos.prune(folder)
    assert with_photos(evening, [tonight], ask) == [tonight.id]
