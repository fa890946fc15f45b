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


@pytest.mark.parametrize("lamp", [WARM, (0.6, 0.85, 1.05)])
def test_ivory_under_an_unknown_warm_lamp_is_not_taken_for_gilded(lamp):
    assert seen(IVORY, floor=FELT, lamp=lamp).kind == "standard"


def test_ivory_in_a_warm_lamps_light_is_standard_though_a_whiter_light_falls_elsewhere():
    pixels = (np.full((300, 400, 3), 150) * WARM).astype(np.uint8)
    pixels[:, :80] = (205, 225, 240)
    pixels[120:180, 170:230] = np.multiply(IVORY, WARM) * 0.9
    [die] = with_kinds(pixels, [Die(200, 150, 60, 1)])
    assert (die.kind, die.sure) == ("standard", True)


def test_wood_beside_white_paper_is_no_lamp_and_leaves_pale_yellow_gilded():
    pixels = np.full((300, 400, 3), (70, 120, 170), np.uint8)
    pixels[:, :80] = 230
    pixels[120:180, 170:230] = (135, 205, 215)
    [die] = with_kinds(pixels, [Die(200, 150, 60, 1)])
    assert (die.kind, die.sure) == ("gilded", True)


def test_amber_that_an_unknown_warm_lamp_turns_orange_is_never_surely_standard():
    assert verdict((0, 145, 210), floor=FELT, lamp=WARM) != ("standard", True)


def test_dark_bronze_is_never_surely_standard():
    assert verdict((16, 29, 40)) != ("standard", True)


def test_black_under_a_warm_lamp_is_not_the_bronze_taught_under_a_white_one(book):
    smoke, bronze = (52, 54, 58), (34, 52, 70)
    book.teach_kind("standard", [seen(smoke)])
    book.teach_kind("gilded", [seen(bronze)])
    assert verdict(smoke, book.current().looks, lamp=WARM) == ("standard", True)


def test_pips_that_cover_most_of_the_faces_middle_do_not_give_the_colour():
    pixels = np.full((300, 400, 3), PAPER, np.uint8)
    cv2.rectangle(pixels, (167, 117), (233, 183), BLACK, cv2.FILLED)
    for x in (187, 213):
        for y in (132, 150, 168):
            cv2.circle(pixels, (x, y), 9, GOLD, cv2.FILLED)
    [die] = with_kinds(pixels, [Die(200, 150, 60, 6)])
    assert (die.look, die.kind) == ("black", "standard")


@pytest.mark.parametrize("size", [(9, 7), (30, 40000)])
def test_a_die_in_the_corner_of_an_odd_picture_has_a_colour(size):
    [die] = with_kinds(np.full((*size, 3), BLUE, np.uint8), [Die(1, 1, 20, 1)])
    assert die.look == "blue"


def test_lessons_stored_in_the_first_format_still_apply(book, tmp_path):
    look = '{"id": 1, "kind": "gilded", "name": "blue", "colours": [[190, 70, 30, 184, 68, 29, 1]]}'
    (tmp_path / "lessons.json").write_text(f'{{"format": 1, "last_id": 1, "looks": [{look}], "logos": []}}')
    assert verdict(BLUE, book.current().looks, lamp=WARM) == ("gilded", True)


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
