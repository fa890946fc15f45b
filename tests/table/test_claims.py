"""Rolls dropped without declaring, and out of turn."""

import pytest

from table import commands as c
from table.errors import Refused
from tests.table.evening import faces


def claim(evening, roll, investigator, **fields):
    return evening.on(roll, c.ClaimRoll, investigator_id=investigator, **fields)


def test_a_claim_proposes_the_extra_dice_as_drive_and_opens_trade_and_resistance(evening, kat):
    roll = claim(evening, evening.drop("1 2 6 g5"), kat, action="control")
    assert (roll.pool.drive, evening.drive(kat), roll.trade.outcome, roll.resist_with) == (
        2,
        1,
        "mixed",
        ("nerve",),
    )


def test_the_extra_dice_can_be_restated_as_assists(evening, kat, bo, cy):
    roll = claim(evening, evening.drop("1 2 3"), kat, action="strike")
    claim(evening, roll, kat, assists=[{"helper": bo, "drive": "nerve"}])
    assert [evening.drive(each) for each in (kat, bo, cy)] == [2, 2, 3]
    evening.on(roll, c.AssistRoll, helper_id=cy, drive="nerve")
    assert [evening.drive(each) for each in (kat, bo, cy)] == [3, 2, 2]


def test_dice_that_nobody_can_pay_for_are_said_so(evening, kat, bo):
    roll = evening.drop("1 1 1 1 1")
    receipt = evening.tap(c.ClaimRoll, roll_id=roll.id, investigator_id=kat, action="strike")
    assert receipt.remarks == ("Nobody has paid for 1 of these dice. Add an assist or an ability.",)
    assert evening.on(roll, c.AssistRoll, helper_id=bo, drive="nerve").unexplained == 0
    assert (evening.drive(kat), evening.drive(bo)) == (0, 2)


def test_a_claim_cannot_pay_for_more_dice_than_landed(evening, kat):
    with pytest.raises(Refused, match="pool of 3, but 2 dice landed"):
        claim(evening, evening.drop("1 2"), kat, action="strike", drive=2)


def test_two_dice_at_rating_zero_are_no_dice_unless_they_were_bought(evening, kat):
    roll = claim(evening, evening.drop("6 2"), kat, action="sway")
    assert (roll.outcome, evening.drive(kat, "cunning")) == ("failure", 3)
    assert (claim(evening, roll, kat, drive=2).outcome, evening.drive(kat, "cunning")) == ("full", 1)


def test_a_gold_die_wins_no_point_for_an_action_that_is_not_gilded(evening, kat):
    roll = claim(evening, evening.drop("1 g5"), kat, action="strike")
    assert (roll.gilded_taken, evening.drive(kat)) == (False, 2)
    assert (claim(evening, roll, kat, adjustments={"gild": 1}).gilded_taken, evening.drive(kat)) == (True, 3)


def test_that_was_mine_moves_the_costs_and_arms_the_declaration_again(evening, kat, bo):
    evening.declare(kat, "strike", drive=1)
    roll = claim(evening, evening.drop("2 5"), bo)
    assert (roll.investigator, roll.action, evening.drive(kat), evening.drive(bo)) == ("Bo", "strike", 3, 2)
    assert evening.queue == ["Kat"]


def test_dice_out_of_turn_name_whose_pool_they_fit_and_take_that_declaration(evening, kat, bo):
    evening.declare(kat, "control")
    evening.declare(bo, "survey", drive=1)
    roll = evening.drop("1 2 5")
    assert roll.question.fits == (bo,)
    roll = claim(evening, roll, bo)
    assert (roll.action, roll.outcome, evening.drive(bo, "intuition"), evening.queue) == (
        "survey",
        "mixed",
        5,
        ["Kat"],
    )


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_players_who_rolled_on_each_others_declarations_can_swap_in_either_order(evening, kat, bo, order):
    evening.declare(kat, "strike", drive=1)
    evening.declare(bo, "survey")
    claims = [(evening.drop("1 2"), bo), (evening.drop("5 6"), kat)]
    for index in order:
        claim(evening, *claims[index])
    rolls = [evening.roll(roll.id) for roll, _ in claims]
    assert [(roll.investigator, roll.action) for roll in rolls] == [("Bo", "survey"), ("Kat", "strike")]
    assert (evening.drive(kat), evening.drive(bo), evening.drive(kat, "intuition"), evening.queue) == (
        2,
        3,
        6,
        [],
    )


def test_dice_set_aside_by_the_next_throw_can_still_be_claimed(evening, kat, bo):
    evening.declare(kat, "strike")
    forgetful = evening.drop("5 6")
    evening.drop("1")
    assert claim(evening, forgetful, bo, action="survey").status == "counted"
    assert evening.log == ["5 6", "1"]


def test_claiming_a_called_roll_takes_its_stakes_and_clears_the_call(evening, kat):
    evening.tap(c.CallRoll, stakes="high")
    assert claim(evening, evening.drop("4"), kat, action="strike").stakes == "high"
    assert evening.queue == []


def test_dice_mistaken_for_a_reroll_go_to_their_owner(evening, kat, bo):
    evening.tap(c.CallRoll, action="strike")
    resisted = evening.on(evening.drop("1"), c.Resist)
    roll = claim(evening, evening.drop("6"), bo)
    assert (roll.investigator, faces(roll), faces(evening.roll(resisted.id))) == ("Bo", "6", "1")
    assert (evening.sheet(kat).resisted["nerve"], evening.table.snapshot.armed.resists) == (0, resisted.id)


def test_a_reroll_dropped_before_tapping_resist_can_be_claimed_as_one(evening, kat):
    evening.declare(kat, "strike")
    first, early = evening.drop("1"), evening.drop("5")
    evening.on(first, c.Resist)
    assert claim(evening, early, kat).id == first.id
    assert (evening.log, evening.sheet(kat).resisted["nerve"], evening.queue) == (["5"], 1, [])


def test_a_resisted_roll_moves_whole_with_its_resistance(evening, kat, bo):
    evening.declare(kat, "strike", drive=1)
    evening.on(evening.drop("1 1"), c.Resist)
    claim(evening, evening.drop("5"), bo)
    assert [(evening.drive(each), evening.sheet(each).resisted["nerve"]) for each in (kat, bo)] == [
        (3, 0),
        (2, 1),
    ]


def test_a_roll_can_be_claimed_after_it_incapacitated_its_roller(evening, kat):
    roll = evening.drop("1 1")
    evening.edit(kat, incapacitated=True)
    assert claim(evening, roll, kat, action="strike").pool.drive == 1


def test_a_gilded_point_that_did_not_fit_is_paid_once_the_claim_spends_drive(evening, kat, bo):
    helped = [{"helper": bo, "drive": "nerve"}]
    roll = claim(evening, evening.drop("1 2 g5"), kat, action="control", assists=helped)
    claim(evening, roll, kat, assists=[])
    assert (evening.roll(roll.id).pool.drive, evening.drive(kat), evening.drive(bo)) == (1, 3, 3)


@pytest.mark.parametrize("since", ["rolled", "ended"])
def test_that_was_mine_arms_nothing_once_the_game_has_moved_on(evening, kat, bo, since):
    evening.declare(kat, "strike", drive=1)
    roll = evening.drop("2 5")
    if since == "rolled":
        evening.declare(kat, "strike", drive=1)
        evening.drop("1 4")
    else:
        evening.tap(c.EndSession)
    claim(evening, roll, bo)
    assert evening.queue == []


@pytest.mark.parametrize(("thrown", "unpaid"), [("4", 1), ("1 2 4", 3)])
def test_dice_at_rating_zero_that_the_roller_cannot_pay_for_can_be_assists(evening, kat, bo, thrown, unpaid):
    evening.edit(kat, drives={"cunning": {"available": 0}})
    roll = evening.drop(thrown)
    receipt = evening.tap(c.ClaimRoll, roll_id=roll.id, investigator_id=kat, action="sway")
    assert receipt.remarks == (f"Nobody has paid for {unpaid} of these dice. Add an assist or an ability.",)
    assert evening.on(roll, c.AssistRoll, helper_id=bo, drive="nerve").unexplained == unpaid - 1
    assert evening.drive(bo) == 2
