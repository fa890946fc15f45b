"""What is a roll."""

from itertools import combinations_with_replacement, product

import pytest

from rules.dice import FACES, parse_die
from rules.house import QUICKSTART, SCREEN
from rules.judging import judge
from table import commands as c
from table.errors import Refused
from tests.table.evening import faces


def test_dice_in_an_empty_tray_are_one_roll_that_needs_no_tap(evening):
    roll = evening.drop("1 1 2 3 4")
    assert (roll.status, roll.outcome, roll.value, roll.question) == ("counted", "mixed", 4, None)
    assert evening.table.snapshot.latest == roll
    assert evening.lit == {"amber": "steady", "blue": "steady"}


def test_the_same_faces_twice_running_are_two_rolls(evening):
    evening.drop("3 5")
    evening.drop("3 5")
    assert evening.log == ["3 5", "3 5"]


def test_nothing_is_logged_while_dice_move_or_when_they_leave_no_die(evening):
    evening.drop("6")
    evening.table.submit(c.Tumbling())
    assert evening.lit == {"blue": "steady"}
    evening.table.submit(c.Calmed())
    assert evening.land("", after=1) is None
    assert evening.lit == {"green": "steady", "blue": "steady"}
    assert evening.log == ["6"]


def test_a_straggler_amends_the_roll_that_was_already_showing(evening):
    first = evening.drop("2 3")
    assert first.outcome == "failure"
    roll = evening.land("6", after=0.9)
    assert (roll.id, roll.outcome) == (first.id, "full")
    assert [photo.why for photo in roll.photos] == ["first", "straggler"]
    assert all(die.mark for die in roll.dice)
    assert evening.log == ["2 3 6"]


@pytest.mark.parametrize("how", [{"after": 1.5}, {"after": 0.5, "hand": True}])
def test_a_late_die_or_one_after_a_hand_is_a_new_roll_of_the_new_dice_only(evening, how):
    evening.drop("2 3")
    evening.land("6", **how)
    assert evening.log == ["2 3", "6"]


def test_a_complete_declared_pool_takes_no_straggler(evening, kat):
    evening.declare(kat, "survey")
    evening.drop("2 3")
    assert evening.land("6", after=0.5).investigator is None
    assert evening.log == ["2 3", "6"]


def test_a_straggler_that_knocks_only_its_own_roll_needs_no_question(evening):
    evening.drop("2 3")
    evening.land("", after=0.5, knocked=evening.tray[:1], doubtful="5 1")
    assert evening.log == ["3 5 1"]


def test_a_straggler_that_may_have_knocked_an_earlier_roll_asks(evening):
    evening.drop("4")
    evening.land("2 3", after=5)
    roll = evening.land("", after=0.5, knocked=evening.tray[:1], doubtful="5 1")
    assert roll.question.kind == "which-dice"


def test_a_short_pool_says_what_is_missing_and_takes_the_next_dice(evening, kat):
    evening.declare(kat, "control", drive=1)
    short = evening.drop("3 6")
    assert (short.outcome, short.question.kind, short.question.waiting) == (None, "short", True)
    assert "one gilded" in short.question.text
    assert evening.drive(kat) == 3
    roll = evening.land("g5", after=6, hand=True)
    assert (roll.id, roll.outcome, evening.drive(kat)) == (short.id, "full", 2)


def test_a_short_pool_asks_after_ten_seconds_and_can_be_accepted(evening, kat):
    evening.declare(kat, "survey", drive=2)
    roll = evening.drop("3 4 1")
    evening.wait(9.5)
    assert evening.table.snapshot.latest.question.waiting
    evening.wait(0.6)
    assert not evening.table.snapshot.latest.question.waiting
    assert evening.lit == {"blue": "slow"}
    assert evening.on(roll, c.AcceptDice).outcome == "mixed"
    assert evening.drive(kat, "intuition") == 5


def test_a_short_pool_does_not_swallow_the_next_players_dice(evening, kat, bo):
    evening.declare(kat, "move")
    evening.declare(bo, "strike")
    short = evening.drop("3 4")
    assert evening.drop("6").investigator == "Bo"
    assert evening.roll(short.id).question.kind == "short"


def test_knocked_dice_ask_which_count(evening):
    evening.drop("6 6")
    roll = evening.land("1", after=5, knocked=evening.tray[:1], doubtful="6 2")
    assert (roll.outcome, roll.question.kind) == (None, "which-dice")
    two = next(die for die in roll.other_dice if die.value == 2)
    assert two.number in roll.question.dice
    evening.on(roll, c.ChooseDice, dice=[two.number])
    assert evening.log == ["6 6", "1 2"]


def test_knocked_dice_of_which_none_was_thrown_are_no_roll(evening):
    evening.drop("6")
    roll = evening.land("", after=5, knocked=evening.tray, doubtful="2")
    assert evening.on(roll, c.ChooseDice, dice=[]).status == "set-aside"
    assert evening.log == ["6"]


@pytest.fixture
def cocked(evening):
    return evening.drop([evening.die("2"), evening.die("3"), evening.die("4", doubt="cocked")])


def test_a_doubtful_die_is_marked_and_its_value_tapped_in(evening, cocked):
    assert (cocked.outcome, cocked.question.kind, cocked.question.dice) == (None, "unsure-die", (2,))
    assert cocked.dice[2].mark and not cocked.dice[2].sure
    assert evening.lit == {"blue": "slow"}
    assert evening.on(cocked, c.CorrectDie, die=2, value=4).outcome == "mixed"


@pytest.mark.parametrize("lifted", [slice(2, 3), slice(0, 3)])
def test_one_dropped_die_replaces_a_lifted_doubtful_one(evening, cocked, lifted):
    roll = evening.land("6", after=8, hand=True, lifted=evening.tray[lifted])
    assert (roll.id, roll.other_dice[0].standing) == (cocked.id, "replaced")
    assert evening.log == ["2 3 6"]


def test_more_dice_than_were_lifted_start_a_new_roll(evening, cocked):
    assert evening.land("6 1", after=8, hand=True, lifted=evening.tray[2:]).id != cocked.id
    assert evening.roll(cocked.id).status == "asking"


def test_a_doubtful_die_that_still_lies_there_is_not_replaced(evening, cocked):
    assert evening.land("6", after=8, hand=True).id != cocked.id


def test_the_die_under_a_stacked_one_counts_once_it_is_uncovered(evening):
    top = evening.die("4", doubt="stacked")
    evening.drop([evening.die("1"), top])
    evening.tray.append(evening.die("6", x=top.x + 5))
    evening.land("2", after=5, hand=True, lifted=[top])
    assert evening.log == ["1 2 6"]


def test_a_declared_pair_that_lands_as_a_stack_is_mended_by_dropping_the_upper_die(evening, kat):
    evening.declare(kat, "survey")
    top = evening.die("4", doubt="stacked")
    assert "lies on another" in evening.drop([top]).question.text
    evening.tray.append(evening.die("6", x=top.x + 5))
    roll = evening.land("2", after=5, hand=True, lifted=[top])
    assert (evening.log, roll.question) == (["2 6"], None)


@pytest.fixture
def stack(evening):
    return evening.drop([evening.die("1"), evening.die("4", doubt="stacked")])


def test_the_die_under_a_stacked_one_is_still_asked_for_once_the_upper_is_tapped_in(evening, stack):
    roll = evening.on(stack, c.CorrectDie, die=1, value=4)
    assert (roll.outcome, roll.question.dice) == (None, (2,))
    assert "beneath another" in roll.question.text
    assert evening.on(roll, c.CorrectDie, die=2, value=6).outcome == "full"


def test_a_die_beneath_that_was_tapped_in_is_not_counted_again_when_uncovered(evening, stack):
    top = evening.tray[1]
    evening.on(stack, c.CorrectDie, die=2, value=3)
    evening.tray.append(evening.die("3", x=top.x + 5))
    evening.land("2", after=5, hand=True, lifted=[top])
    assert evening.log == ["1 3 2"]


def test_both_dice_of_a_stack_may_be_dropped_again(evening, stack):
    evening.land("2 5", after=5, hand=True, lifted=evening.tray[1:])
    assert evening.log == ["1 2 5"]


def test_a_stack_that_still_lies_there_is_not_replaced(evening, stack):
    assert evening.land("6", after=8, hand=True).id != stack.id


def test_a_die_that_only_seemed_to_lie_on_another_leaves_one_to_take_out(evening, stack):
    roll = evening.on(evening.on(stack, c.RemoveDie, die=2), c.CorrectDie, die=1, value=4)
    assert (evening.log, roll.outcome) == (["1 4"], "mixed")


def test_doubt_that_cannot_change_the_result_holds_nothing_up(evening):
    roll = evening.drop([evening.die("6"), evening.die("6"), evening.die("2", doubt="unreadable")])
    assert (roll.status, roll.outcome, [die.sure for die in roll.dice]) == (
        "counted",
        "critical",
        [True, True, False],
    )
    assert evening.drop("3").id != roll.id


def test_a_doubtful_die_beside_one_six_could_make_it_critical(evening):
    assert evening.drop([evening.die("6"), evening.die("2", doubt="cut-off")]).outcome is None


def test_an_unsure_kind_lights_no_gold_and_asks_only_once_a_point_is_at_stake(evening, kat):
    roll = evening.drop([evening.die("g5", kind_sure=False), evening.die("2", kind_sure=False)])
    assert (roll.outcome, roll.question, roll.gilded_taken) == ("mixed", None, False)
    evening.edit(kat, drives={"nerve": {"available": 1}})
    roll = evening.on(roll, c.ClaimRoll, investigator_id=kat, action="control")
    assert (roll.outcome, roll.question.kind, evening.drive(kat)) == ("mixed", "unsure-die", 1)
    assert evening.on(roll, c.CorrectDie, die=0, kind="gilded").question is None
    assert evening.drive(kat) == 2


def test_untaught_dice_ask_nothing_under_the_risk_rule_unless_they_look_like_risk_dice(evening):
    evening.tap(c.SetRules, rules=SCREEN)
    plain, risky = (evening.drop([evening.die(face, kind_sure=False)]) for face in ("5", "r5"))
    assert (plain.outcome, plain.question) == ("mixed", None)
    assert (risky.outcome, risky.consequence, risky.question.kind) == ("mixed", False, "unsure-die")
    assert evening.on(risky, c.CorrectDie, die=0, kind="risk").consequence


def test_the_declared_pool_settles_an_unsure_kind(evening, kat):
    evening.declare(kat, "control")
    roll = evening.drop([evening.die("2"), evening.die("5", kind_sure=False)])
    assert (faces(roll), roll.question, roll.gilded_taken) == ("2 g5", None, True)


def test_more_than_six_dice_are_no_pool_until_one_is_taken_out(evening):
    roll = evening.drop("1 2 3 4 5 6 6")
    assert (roll.outcome, roll.question.kind, roll.question.can_accept) == (None, "too-many", False)
    with pytest.raises(Refused, match="six dice"):
        evening.on(roll, c.AcceptDice)
    assert evening.on(roll, c.RemoveDie, die=6).outcome == "full"


def test_the_wrong_pool_says_what_is_off_and_charges_nothing(evening, kat):
    evening.declare(kat, "control", drive=1)
    roll = evening.drop("1 2 3")
    assert roll.question.text == "Kat’s pool is two standard, one gilded, but three standard landed."
    assert evening.on(roll, c.DropAgain).status == "set-aside"
    assert (evening.drive(kat), evening.queue, evening.log) == (3, ["Kat"], [])


def test_dropping_again_after_the_wrong_pool_needs_no_tap(evening, kat):
    evening.declare(kat, "control", drive=1)
    evening.drop("1 2 3")
    assert evening.drop("1 6 g2").investigator == "Kat"
    assert (evening.drive(kat), evening.queue, evening.log) == (2, [], ["1 6 g2"])


def test_an_investigators_own_dice_outrank_the_tables_also_when_a_roll_moves(evening, kat, bo):
    roll = evening.drop([evening.die("5", own_kinds={kat: "gilded"}), evening.die("2")])
    assert faces(roll) == "5 2"
    assert faces(evening.on(roll, c.ClaimRoll, investigator_id=kat, action="control")) == "g5 2"
    assert faces(evening.on(roll, c.ClaimRoll, investigator_id=bo)) == "5 2"


def test_pause_logs_no_thrown_dice(evening):
    evening.tap(c.Pause)
    assert evening.drop("6") is None
    assert evening.lit == {}
    evening.tap(c.Pause, paused=False)
    evening.drop("2")
    assert evening.log == ["2"]


def test_a_camera_fault_blinks_fast_and_typed_rolls_carry_on(evening):
    evening.drop([evening.die("4", doubt="cocked")])
    evening.table.submit(c.CameraFault(message="No camera."))
    assert (evening.table.snapshot.camera_fault, evening.lit) == ("No camera.", {"blue": "fast"})
    evening.table.submit(c.CameraRecovered())
    evening.drop("1")
    evening.tap(c.TypeRoll, dice=[{"value": 5, "kind": "gilded"}])
    assert evening.log == ["1", "g5"]
    assert evening.lit == {"amber": "steady", "gold": "steady", "blue": "steady"}


def test_marks_place_the_dice_on_the_cropped_photo(evening):
    mark = evening.drop([evening.die("4", x=350, y=150)]).dice[0].mark
    assert (mark.x, mark.y, mark.size) == pytest.approx((0.5, 0.25, 40 / 600), abs=1e-3)


@pytest.mark.parametrize("rules", [QUICKSTART, SCREEN])
def test_an_outcome_is_withheld_exactly_when_some_value_of_the_doubtful_die_would_change_it(evening, rules):
    evening.tap(c.SetRules, rules=rules)
    for sure, kind in product(combinations_with_replacement(["1", "3", "5", "6", "g4", "g6"], 2), ("", "g")):
        outcomes = {judge([*map(parse_die, [*sure, f"{kind}{value}"])], rules).outcome for value in FACES}
        roll = evening.drop([*map(evening.die, sure), evening.die(f"{kind}3", doubt="unreadable")])
        assert roll.outcome == (outcomes.pop() if len(outcomes) == 1 else None)


@pytest.mark.parametrize(
    ("thrown", "risk", "spent"),
    [("1 2", 0, 1), ("1 r2", 1, 0), ("1 2 3", 1, 1), ("1 2 r3 r4", 2, 1)],
    ids=["risk die forgotten", "own die forgotten", "a stand-in for the risk die", "one more risk die"],
)
def test_accepting_other_dice_never_charges_a_risk_die_as_drive_or_the_reverse(
    evening, kat, thrown, risk, spent
):
    evening.tap(c.SetRules, rules=SCREEN)
    evening.tap(c.CallRoll, risk=1)
    evening.declare(kat, "strike", drive=1)
    roll = evening.on(evening.drop(thrown), c.AcceptDice)
    assert (roll.pool.risk, 3 - evening.drive(kat)) == (risk, spent)


def test_a_tower_that_was_switched_off_while_paused_logs_again(stored):
    stored.tap(c.Pause)
    stored.restart()
    assert not stored.table.snapshot.paused
    stored.drop("4")
    assert stored.log == ["4"]
