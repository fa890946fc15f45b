import pytest

from gilded_tower.teaching import Teacher
from table.snapshot import Correction
from tests.vision.test_kinds import BLUE, RED, seen
from vision.lessons import LessonBook
from vision.sightings import Landed


@pytest.fixture
def clock():
    return [0.0]


@pytest.fixture
def teacher(tmp_path, clock):
    return Teacher(LessonBook(tmp_path), lambda: clock[0])


def landing(seconds, body, hand=True):
    return Landed(seconds, seconds - 0.5, {1: seen(body)}, {}, {}, hand, None)


def taught(teacher):
    return [(lesson.look, lesson.kind or lesson.value) for lesson in teacher.lessons()]


def test_two_throws_teach_and_the_third_is_a_roll(teacher):
    teacher.teach(["gilded", "standard"], None)
    throws = [landing(1, BLUE), landing(1.8, BLUE, hand=False), landing(9, RED), landing(20, RED)]
    assert [teacher.takes(throw) for throw in throws] == [True, True, True, False]
    assert taught(teacher) == [("blue", "gilded"), ("red", "standard")]


def test_a_lesson_that_nobody_throws_for_lapses(teacher, clock):
    teacher.teach(["gilded"], None)
    clock[0] = 121
    assert not teacher.takes(landing(121, BLUE))
    assert taught(teacher) == []


def test_only_an_unreadable_face_is_learnt_as_a_logo_and_the_last_correction_stands(teacher):
    for value, doubt, portrait in (
        (2, "cocked", "wings"),
        (5, "unreadable", "skull"),
        (6, "unreadable", "skull"),
    ):
        teacher.corrected(
            Correction(value=value, read_value=1, doubt=doubt, portrait=portrait, colour=(), look="blue")
        )
    assert taught(teacher) == [("blue", 6)]
