import cv2
import numpy as np
import pytest

from vision.die import Die
from vision.kinds import with_kinds
from vision.lessons import LessonBook, LessonError

GOLD, IVORY, BLACK = (40, 160, 210), (200, 220, 225), (30, 30, 30)
RED, BLUE, GREEN = (35, 30, 190), (190, 70, 30), (60, 140, 20)
PAPER, FELT = (205, 205, 205), (50, 90, 30)
WARM, COOL, DIM = (0.72, 0.92, 1.1), (1.1, 1.0, 0.8), (0.45, 0.45, 0.45)


def seen(body, looks=(), pips=BLACK, floor=PAPER, lamp=(1, 1, 1)):
    """A six with large pips."""
    pixels = np.full((300, 400, 3), floor, np.uint8)
    cv2.rectangle(pixels, (170, 120), (230, 180), body, cv2.FILLED)
    for x in (185, 215):
        for y in (134, 150, 166):
            cv2.circle(pixels, (x, y), 7, pips, cv2.FILLED)
    [die] = with_kinds((pixels * lamp).clip(0, 255).astype(np.uint8), [Die(200, 150, 60, 6)], looks)
    return die


def verdict(*arguments, **options):
    die = seen(*arguments, **options)
    return die.kind, die.sure


@pytest.fixture
def book(tmp_path):
    return LessonBook(tmp_path)


@pytest.mark.parametrize("lamp", [(1, 1, 1), WARM, COOL, DIM])
@pytest.mark.parametrize("body", [GOLD, (30, 220, 230), (0, 180, 250)], ids=["gold", "yellow", "amber"])
def test_gold_yellow_and_amber_are_gilded_under_any_lamp(body, lamp):
    assert verdict(body, lamp=lamp) == ("gilded", True)


@pytest.mark.parametrize("lamp", [(1, 1, 1), WARM, COOL, DIM])
@pytest.mark.parametrize("body", [IVORY, BLACK, RED, BLUE, GREEN])
def test_other_bodies_are_standard_even_with_gold_pips(body, lamp):
    assert verdict(body, pips=GOLD, lamp=lamp) == ("standard", True)


def test_ivory_under_an_unknown_warm_lamp_is_never_surely_gilded():
    assert verdict(IVORY, floor=FELT, lamp=WARM) != ("gilded", True)


@pytest.mark.parametrize("lamp", [(1, 1, 1), WARM, COOL, DIM])
def test_teaching_outranks_the_default_and_survives_a_new_lamp(book, lamp):
    book.teach_kind("standard", [seen(GOLD)])
    book.teach_kind("gilded", [seen(BLUE), seen(GREEN)])
    book.teach_kind("risk", [seen(RED)])
    verdicts = [verdict(body, book.current().looks, lamp=lamp) for body in (GOLD, BLUE, GREEN, RED)]
    assert verdicts == [("standard", True), ("gilded", True), ("gilded", True), ("risk", True)]


def test_a_look_that_matches_nothing_taught_is_unsure(book):
    book.teach_kind("standard", [seen(IVORY)])
    book.teach_kind("gilded", [seen(BLUE)])
    assert not seen(RED, book.current().looks).sure
    assert not seen(GOLD, book.current().looks).sure


def test_teaching_risk_dice_alone_leaves_the_default_for_the_rest(book):
    book.teach_kind("risk", [seen(RED)])
    assert verdict(GOLD, book.current().looks) == ("gilded", True)
    assert verdict(IVORY, book.current().looks) == ("standard", True)


def test_a_pair_too_alike_is_named_and_asked_about(book):
    book.teach_kind("standard", [seen(RED)])
    book.teach_kind("gilded", [seen((40, 35, 180))])
    [warning] = book.current().warnings()
    assert "too alike" in warning
    assert not seen(RED, book.current().looks).sure


def test_one_players_standard_red_is_anothers_gilded_red(book):
    book.teach_kind("standard", [seen(RED)], owner="kat")
    book.teach_kind("gilded", [seen(RED)], owner="ozy")
    die = seen(RED, book.current().looks)
    assert (die.kind, die.sure, die.own_kinds) == ("standard", True, {"kat": "standard", "ozy": "gilded"})
    assert book.current().warnings() == []


def test_lessons_reach_another_reader_of_the_folder_and_can_be_forgotten(book, tmp_path):
    other = LessonBook(tmp_path)
    assert other.current().looks == []
    [look] = book.teach_kind("gilded", [seen(BLUE), seen(BLUE, lamp=DIM)])
    assert [str(lesson) for lesson in other.current().listed()] == ["blue dice are gilded"]
    with pytest.raises(LessonError, match="no lesson 9"):
        other.forget([look.id, 9])
    other.forget([look.id])
    assert book.current().looks == []


def test_a_lessons_file_that_cannot_be_read_is_never_overwritten(book, tmp_path):
    (tmp_path / "lessons.json").write_text('{"format": 2}')
    with pytest.raises(LessonError, match="newer version"):
        book.teach_kind("gilded", [seen(BLUE)])
    assert (tmp_path / "lessons.json").read_text() == '{"format": 2}'
