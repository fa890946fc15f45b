"""Data folders of earlier versions must open whole. Never rewrite one: add a folder for a new format."""

import shutil
from pathlib import Path

import pytest

from rules.house import SCREEN
from rules.sheet import Scar
from table import commands as c
from table.review import die_tests, history, photos
from table.review.log import reading
from table.review.webhooks import outbox
from tests.table.audit import assert_sheets_agree_with_the_log
from tests.table.evening import Evening, faces

KEPT = sorted(Path(__file__).with_name("kept").iterdir())


@pytest.fixture(params=KEPT, ids=lambda path: path.name)
def kept(request, tmp_path):
    evening = Evening(shutil.copytree(request.param, tmp_path / "kept"))
    with evening.table:
        yield evening


def test_every_roll_is_there_with_its_choices_and_photos(kept):
    rolls = kept.table.rolls(100, gm=True)[::-1]
    assert [(roll.investigator, faces(roll), roll.outcome, roll.hidden) for roll in rolls] == [
        (None, "2 3 6", "full", False),
        (None, "6 2", "failure", False),
        ("Zoë", "1 2 3 6 g5", "mixed", False),
        ("Bo", "4", "mixed", False),
        (None, "6", "full", False),
        (None, "5", None, False),
        (None, "6 6", "full", False),
        (None, "1 1", "critical-failure", True),
    ]
    assert (rolls[0].note, rolls[2].stakes, rolls[3].resisted_with) == (
        "The door gave way.",
        "high",
        ("nerve",),
    )
    jpegs = [kept.table.photo(roll.id, photo.throw_id, gm=True) for roll in rolls for photo in roll.photos]
    assert [jpeg[:2] for jpeg in jpegs] == [b"\xff\xd8"] * 9


def test_the_sheets_and_the_game_in_progress_are_there(kept):
    snapshot = kept.table.snapshot
    zoe, bo = (each.sheet for each in snapshot.investigators)
    assert (zoe.abilities, zoe.drives["nerve"].available) == ("Steady hands\nNight sight", 2)
    assert (bo.scars, bo.gear) == ((Scar("body", "A limp", "move", "sway"),), ("Lantern",))
    assert (snapshot.circle.illumination, snapshot.circle.assignment.name, snapshot.rules) == (
        5,
        "The Mill",
        SCREEN,
    )
    assert (snapshot.armed.investigator, snapshot.armed.dice_text) == ("Zoë", "three standard")


def test_what_the_review_keeps_is_there(kept):
    with reading(kept.table.folder) as db:
        assert outbox.status(db, "json") == outbox.Status(sent=1, waiting=5, problem=None)
        assert [(test.name, test.throws, test.done) for test in die_tests.latest(db)] == [("Blue", 300, 1)]
        assert photos.usage(db, kept.table.folder).budget == 200_000_000
        assert history.session(db, 1).name == "First night"
        assert [event.at for event in history.events(db, 1)] == pytest.approx([1_800_604_800] * 3, abs=1)


def test_play_goes_on_and_old_rolls_and_changes_can_still_be_put_right(kept):
    zoe, bo = (each.id for each in kept.table.snapshot.investigators)
    assert kept.tap(c.TypeRoll, request_id="typed-once", dice=[{"value": 6}] * 2).repeated
    kept.tap(c.UndoChange, event_id=kept.table.changes(bo)[0].event_id)
    kept.tap(c.VoidRoll, roll_id=3)
    assert (kept.sheet(bo).gear, kept.drive(zoe), kept.drive(bo, "cunning")) == ((), 3, 3)
    assert (kept.drop("1 2 5").id, kept.drive(zoe, "intuition")) == (9, 5)
    with kept.table.writing() as db:
        assert_sheets_agree_with_the_log(db)
