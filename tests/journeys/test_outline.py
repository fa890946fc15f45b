import pytest

from tests.journeys.tabletop import Tabletop, faces
from vision.reader import Reader

RIGHT = 440  # where the outline ends, in pixels; the five stops a little beyond


def throw_across_the_outline(tabletop, dice):
    right = RIGHT / 640
    tabletop.capture.tracker.outline = ((0.05, 0.05), (right, 0.05), (right, 0.95), (0.05, 0.95))
    tabletop.play()
    places = {"5": RIGHT + 10 + 200j, "3": 200 + 240j}
    tabletop.play(tabletop.scene.throw(dice, places=[places[die] for die in dice.split()]), then=0.6)
    return tabletop.latest


@pytest.fixture(scope="module")
def read():
    return Reader().read


@pytest.mark.parametrize("dice", ["5 3", "3 5"])
def test_a_die_that_the_camera_sees_whole_is_read_and_marked_at_the_photos_edge(read, dice):
    with Tabletop(read=read) as tabletop:
        roll = throw_across_the_outline(tabletop, dice)
    assert (faces(roll.dice), roll.question) == ("3 5", None)
    assert [die.mark.x for die in roll.dice if die.value == 5] == [1]


def test_a_lone_die_across_the_outline_is_a_roll(read):
    with Tabletop(read=read) as tabletop:
        assert faces(throw_across_the_outline(tabletop, "5").dice) == "5"


@pytest.mark.parametrize("dice", ["5 3", "3 5"])
def test_one_that_cannot_be_read_there_is_marked_as_cut_off(read, dice):
    with Tabletop(read=lambda pixels: [die for die in read(pixels) if die.x < RIGHT]) as tabletop:
        roll = throw_across_the_outline(tabletop, dice)
    assert [(die.doubt, die.mark.x) for die in roll.dice if die.doubt] == [("cut-off", 1)]
    assert "half out of view" in roll.question.text
