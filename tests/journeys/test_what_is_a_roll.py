"""One test for each row of the table in docs/tracking.md, from drawn frames to the log."""

import pytest

from table import commands
from tests.journeys.tabletop import Tabletop, faces


@pytest.fixture
def top():
    with Tabletop(seed=3) as top:
        top.play()
        yield top


@pytest.fixture
def scene(top):
    return top.scene


@pytest.mark.parametrize("by_hand", [False, True])
def test_dice_that_land_and_stop_are_one_roll_shown_within_200_ms(top, scene, by_hand):
    top.play(scene.throw("3 6 g5", by_hand=by_hand))
    assert top.rolls == ["3 6 g5"]
    assert top.latest.outcome == "full"
    assert 0 <= top.shown_at[top.latest.id] - scene.rested_at <= 0.2


def test_the_same_faces_twice_running_are_two_rolls(top, scene):
    top.play(scene.throw("2 4"), scene.wait(0.3), scene.take(), scene.throw("2 4"))
    assert top.rolls == ["2 4", "2 4"]


def test_a_spinning_die_is_waited_for(top, scene):
    top.play(scene.throw("1 2 6", spin=3), then=0)
    assert top.rolls == []
    assert top.table.snapshot.tumbling
    top.play()
    assert top.rolls == ["1 2 6"]


def test_a_straggler_amends_the_result_that_is_already_showing(top, scene):
    top.play(scene.throw("1 2"), then=0.6)
    assert top.latest.outcome == "failure"
    top.play(scene.throw("6"))
    assert top.rolls == ["1 2 6"]
    assert top.latest.outcome == "full"


def test_a_die_is_no_straggler_once_a_hand_has_entered(top, scene):
    top.play(scene.throw("1 2"), scene.wait(0.2), scene.hover(0.2), scene.throw("6"))
    assert top.rolls == ["1 2", "6"]


def test_a_die_is_no_straggler_once_the_declared_pool_is_complete(top, scene):
    top.declare(2)
    top.play(scene.throw("1 2"), scene.wait(0.5), scene.throw("6"))
    assert top.rolls == ["1 2", "6"]


def test_a_short_pool_says_so_and_takes_the_next_dice(top, scene):
    top.declare(3)
    top.play(scene.throw("1 4"), then=3)
    assert (top.latest.question.kind, top.latest.question.waiting) == ("short", True)
    top.play(scene.throw("6"))
    assert top.rolls == ["1 4 6"]
    assert top.latest.question is None


def test_a_short_pool_asks_after_ten_seconds(top, scene):
    top.declare(3)
    top.play(scene.throw("1 4"), then=10.5)
    assert (top.latest.question.kind, top.latest.question.waiting) == ("short", False)


MEDDLING = {
    "a hand passes over": lambda scene: scene.hover(0.2),
    "a hand hovers": lambda scene: scene.hover(2),
    "a shadow falls": lambda scene: scene.hover(1, shadow_only=True),
    "a die is set down": lambda scene: scene.set_down("6"),
    "a die is taken": lambda scene: scene.take(scene.dice[:1]),
    "all dice are taken": lambda scene: scene.take(),
    "a counted die is turned": lambda scene: scene.turn(scene.dice[0], 6),
    "the table is bumped": lambda scene: scene.bump(),
    "the table is jolted": lambda scene: scene.bump(1.0),
    "a lamp goes out": lambda scene: scene.relight(0.4),
    "the light fades up": lambda scene: scene.relight(1.5, seconds=1),
}


@pytest.mark.parametrize("meddle", MEDDLING.values(), ids=MEDDLING)
def test_meddling_is_no_roll_and_spoils_neither_the_last_nor_the_next(top, scene, meddle):
    top.play(scene.throw("1 3 g4"))
    top.play(meddle(scene), then=1)
    assert top.rolls == ["1 3 g4"]
    assert top.table.snapshot.lights.amber == "steady"
    top.play(scene.throw("2 5"))
    assert top.rolls == ["1 3 g4", "2 5"]


def test_dice_beside_old_ones_are_a_roll_of_their_own(top, scene):
    top.play(scene.throw("6 6"), scene.wait(1.5), scene.throw("1 3"))
    assert top.rolls == ["6 6", "1 3"]
    assert top.latest.outcome == "failure"


def test_new_dice_that_knock_old_ones_raise_a_question(top, scene):
    top.play(scene.throw("6 6"), scene.wait(1.5), scene.throw("2", knock=True))
    question = top.latest.question
    assert (question.kind, len(question.dice), top.latest.outcome) == ("which-dice", 2, None)
    two = next(die for die in top.latest.other_dice if die.value == 2)
    top.tap(commands.ChooseDice, roll_id=top.latest.id, dice=(two.number,))
    assert top.rolls == ["6 6", "2"]


def test_a_knocked_die_of_another_colour_needs_no_question(top, scene):
    top.play(scene.throw("g6"), scene.wait(1.5), scene.throw("2 3", knock=True))
    assert top.rolls == ["g6", "2 3"]
    assert top.latest.question is None


def test_dice_in_the_tray_at_the_start_are_no_roll():
    with Tabletop() as top:
        list(top.scene.throw("4 5"))
        top.play(top.scene.wait(1), top.scene.bump(), top.scene.wait(0.5), top.scene.throw("1"))
        assert top.rolls == ["1"]


def test_dice_thrown_while_the_camera_was_away_are_no_roll(top, scene):
    top.capture.interrupt()
    list(scene.throw("4 5"))
    top.play(scene.wait(1), scene.throw("1"))
    assert top.rolls == ["1"]


def cocked_die(top):
    top.play(top.scene.throw("1 2 3", cocked=True), then=1.5)
    assert top.latest.question.kind == "unsure-die"
    (die,) = [die for die in top.latest.dice if die.doubt]
    return die


def test_a_cocked_die_is_marked_and_its_value_can_be_tapped_in(top):
    die = cocked_die(top)
    assert die.mark
    top.tap(commands.CorrectDie, roll_id=top.latest.id, die=die.number, value=5)
    assert (faces(top.latest.dice), top.latest.outcome) == ("1 2 5", "mixed")


def test_a_cocked_die_that_is_lifted_is_replaced_by_one_dropped_die(top, scene):
    cocked_die(top)
    top.play(scene.take(scene.dice[-1:]), scene.wait(0.5), scene.throw("6"))
    assert top.rolls == ["1 2 6"]


def test_more_dice_after_a_cocked_one_start_a_new_roll(top, scene):
    cocked_die(top)
    top.play(scene.take(scene.dice[-1:]), scene.wait(0.5), scene.throw("4 6"))
    assert top.rolls[1:] == ["4 6"]


@pytest.fixture
def stack():
    """One that the reader notices, as it does most. The simulated evening counts those that it does not."""
    with Tabletop(seed=4) as top:
        top.play(top.scene.wait(0.4), top.scene.throw("6 2 3", stacked=True), then=1.5)
        assert "lies on another" in top.latest.question.text
        yield top


def test_a_stacked_die_is_marked_and_both_values_can_be_tapped_in(stack):
    top = stack
    (die,) = [die for die in top.latest.dice if die.doubt == "stacked"]
    assert die.mark
    top.tap(commands.CorrectDie, roll_id=top.latest.id, die=die.number, value=3)
    (beneath,) = top.latest.question.dice
    top.tap(commands.CorrectDie, roll_id=top.latest.id, die=beneath, value=6)
    assert (faces(top.latest.dice), top.latest.outcome) == ("2 3 6", "full")


def test_a_stacked_die_that_is_dropped_again_uncovers_the_one_beneath(stack):
    scene = stack.scene
    stack.play(scene.take(scene.dice[-1:]), scene.wait(0.5), scene.throw("1"))
    assert stack.rolls == ["1 2 6"]


def test_a_die_half_out_of_view_is_marked(top, scene):
    top.play(scene.throw("1 2", places=[200 + 240j, 636 + 240j]), then=1)
    assert [die.doubt for die in top.latest.dice if die.mark and die.doubt] == ["cut-off"]
    assert top.latest.question.kind == "unsure-die"


def test_more_than_six_dice_are_said_to_be_too_many(top, scene):
    top.play(scene.throw("1 2 3 4 5 6 6"))
    assert (top.latest.question.kind, top.latest.question.can_accept) == ("too-many", False)
    assert top.latest.outcome is None


def test_dice_that_are_not_the_declared_pool_may_be_accepted(top, scene):
    top.declare(2)
    top.play(scene.throw("1 2 5"))
    assert (top.latest.question.kind, top.latest.question.can_accept) == ("wrong-pool", True)
    top.tap(commands.AcceptDice, roll_id=top.latest.id)
    assert top.latest.outcome == "mixed"


@pytest.mark.parametrize("decoy", ["coin", "token", "pencil", "d20"])
def test_other_things_in_the_tray_are_not_dice(top, scene, decoy):
    top.play(scene.leave(decoy), scene.throw("2 5"), scene.wait(1.5), scene.bump())
    assert top.rolls == ["2 5"]
