"""The queue, calls, assists and resistance."""

import pytest

from rules.house import SCREEN
from table import commands as c
from table.errors import NotFound, Refused, Stale
from tests.table.evening import faces


def test_a_declaration_shows_its_pool_and_odds_and_is_paid_when_the_dice_land(evening, kat):
    evening.declare(kat, "control", drive=1)
    armed = evening.table.snapshot.armed
    assert (armed.investigator, armed.dice_text) == ("Kat", "two standard, one gilded")
    assert armed.odds["critical"] == pytest.approx(16 / 216)
    assert evening.drive(kat) == 3
    roll = evening.drop("6 6 g1")
    assert (roll.investigator, roll.action, roll.outcome, evening.drive(kat)) == (
        "Kat",
        "control",
        "critical",
        2,
    )
    assert evening.table.snapshot.armed is None


def test_a_rating_of_zero_rolls_two_and_takes_the_lower(evening, kat):
    evening.declare(kat, "sway")
    assert evening.drop("6 4").outcome == "mixed"
    evening.declare(kat, "sway", drive=1)
    assert evening.drop("6").outcome == "full"


def test_declarations_lapse_in_turn_after_two_idle_minutes_at_no_cost(evening, kat, bo):
    evening.declare(kat, "control")
    evening.declare(bo, "strike", drive=2)
    evening.wait(100)
    evening.declare(kat, "control", drive=1)
    evening.wait(119)
    assert evening.queue == ["Kat", "Bo"]
    evening.wait(2)
    assert evening.queue == ["Bo"]
    evening.wait(121)
    assert (evening.queue, evening.drive(kat), evening.drive(bo)) == ([], 3, 3)


def test_a_player_can_go_next_or_withdraw(evening, kat, bo):
    first, second = evening.declare(kat, "control"), evening.declare(bo, "strike")
    evening.tap(c.GoNext, declaration_id=second)
    assert evening.queue == ["Bo", "Kat"]
    evening.tap(c.Withdraw, declaration_id=first)
    with pytest.raises(NotFound, match="no longer waiting"):
        evening.tap(c.Withdraw, declaration_id=first)


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"action": "move", "drive": 3, "adjustments": {"add_standard": 1}}, "never exceeds six"),
        ({"action": "strike", "drive": 4}, "has 3 Nerve left"),
        ({"action": "strike", "train": 1}, "no Train die"),
    ],
)
def test_an_illegal_pool_is_refused_by_its_rule(evening, kat, fields, rule):
    with pytest.raises(Refused, match=rule):
        evening.declare(kat, **fields)
    assert evening.queue == []


def test_adjustments_change_the_dice_the_payer_and_the_tier(evening, kat):
    evening.declare(
        kat, "strike", drive=1, adjustments={"add_gilded": 1, "pay_from": "cunning", "raise_tier": True}
    )
    assert evening.drop("1 4 g2").outcome == "full"
    assert (evening.drive(kat), evening.drive(kat, "cunning")) == (3, 2)


def test_an_assist_arriving_meanwhile_does_not_refuse_the_rollers_tap(evening, kat, bo):
    declaration = evening.declare(kat, "strike")
    seen = evening.table.snapshot.revision
    evening.tap(c.Assist, declaration_id=declaration, helper_id=bo, drive="intuition")
    evening.declare(kat, "strike", drive=1, revision=seen)
    evening.drop("1 2 3")
    assert (evening.drive(kat), evening.drive(bo, "intuition")) == (2, 5)
    with pytest.raises(Stale):
        evening.declare(kat, "strike", drive=1, revision=seen)


def test_one_point_cannot_be_promised_twice(evening, kat, bo):
    evening.declare(bo, "strike", drive=3)
    with pytest.raises(Refused, match="Bo has 0 Nerve left"):
        evening.tap(c.Assist, declaration_id=evening.declare(kat, "strike"), helper_id=bo, drive="nerve")


def test_a_refused_assist_cannot_be_offered_again_but_a_withdrawn_one_can(evening, kat, bo):
    assist = {"declaration_id": evening.declare(kat, "strike"), "helper_id": bo}
    evening.tap(c.Assist, **assist, drive="nerve")
    with pytest.raises(Refused, match="one die, no more"):
        evening.tap(c.Assist, **assist, drive="cunning")
    evening.tap(c.WithdrawAssist, **assist)
    evening.tap(c.Assist, **assist, drive="cunning")
    evening.tap(c.RefuseAssist, **assist)
    assert evening.table.snapshot.armed.pool.size == 1
    with pytest.raises(Refused, match="refused"):
        evening.tap(c.Assist, **assist, drive="nerve")


def test_a_waiting_pool_follows_its_sheet(evening, kat):
    evening.declare(kat, "strike", drive=3)
    receipt = evening.edit(kat, drives={"nerve": {"available": 1}})
    assert receipt.remarks == ("Kat’s waiting pool is now two standard.",)
    evening.edit(kat, incapacitated=True)
    assert evening.queue == []


def test_a_call_keeps_its_stakes_and_risk_dice_whatever_the_player_picks(evening, kat, bo):
    with pytest.raises(Refused, match="house rule"):
        evening.tap(c.CallRoll, risk=1)
    evening.tap(c.SetRules, rules=SCREEN)
    evening.tap(c.CallRoll, stakes="high", risk=1)
    assert (evening.queue, evening.table.snapshot.armed) == (["Kat", "Bo"], None)
    evening.declare(bo, "strike")
    evening.declare(kat, "survey")
    roll = evening.drop("2 r5")
    assert (roll.investigator, roll.stakes, roll.outcome_text, roll.consequence) == (
        "Bo",
        "high",
        "Partial success",
        True,
    )


def test_typed_dice_can_name_whose_declaration_they_answer(evening, kat, bo):
    evening.declare(kat, "control")
    evening.declare(bo, "strike")
    roll = evening.roll(evening.tap(c.TypeRoll, dice=[{"value": 4}], investigator_id=bo).roll_id)
    assert (roll.investigator, roll.source, evening.queue) == ("Bo", "typed", ["Kat"])


def test_a_resistance_rerolls_the_rating_alone_and_spent_drive_stays_spent(evening, kat):
    evening.declare(kat, "strike", drive=2)
    first = evening.drop("1 3 2")
    evening.on(first, c.Resist)
    assert (evening.table.snapshot.armed.dice_text, evening.sheet(kat).resisted["nerve"]) == (
        "one standard",
        0,
    )
    roll = evening.drop("4")
    assert (roll.id, faces(roll), roll.outcome, roll.resisted_with) == (first.id, "4", "mixed", ("nerve",))
    assert (evening.drive(kat), evening.sheet(kat).resisted["nerve"]) == (1, 1)
    with pytest.raises(Refused, match="no Nerve resistance left"):
        evening.on(roll, c.Resist)


def test_resisting_takes_back_the_point_of_the_replaced_result(evening, kat):
    evening.declare(kat, "control", drive=1)
    roll = evening.drop("1 1 g2")
    assert evening.drive(kat) == 3
    evening.on(roll, c.Resist, gilded=False)
    evening.drop("5 1")
    assert evening.drive(kat) == 2


def test_a_resistance_after_others_have_rolled_goes_to_the_front(evening, kat, bo, cy):
    evening.tap(c.CallRoll, action="strike")
    roll = evening.drop("1")
    evening.drop("2")
    evening.on(roll, c.Resist)
    assert evening.queue == ["Kat", "Cy"]
    evening.drop("6")
    assert (evening.table.snapshot.latest.id, evening.log, evening.queue) == (roll.id, ["6", "2"], ["Cy"])


def test_an_abandoned_resistance_costs_nothing(evening, kat):
    evening.declare(kat, "strike")
    evening.on(evening.drop("1"), c.Resist)
    evening.declare(kat, "survey")
    assert evening.drop("2 2").action == "survey"
    assert evening.sheet(kat).resisted["nerve"] == 0


def test_a_reroll_of_the_wrong_dice_can_be_dropped_again(evening, kat):
    evening.declare(kat, "strike")
    roll = evening.on(evening.drop("1"), c.Resist)
    assert evening.drop("6 6").question.kind == "wrong-pool"
    assert evening.sheet(kat).resisted["nerve"] == 0
    assert evening.drop("4").id == roll.id
    assert (evening.log, evening.sheet(kat).resisted["nerve"]) == (["4"], 1)


def test_under_screen_only_failures_are_resisted_and_by_harm(evening, kat):
    evening.tap(c.SetRules, rules=SCREEN)
    evening.edit(kat, harm_boxes={"brain": 2})
    evening.declare(kat, "strike")
    roll = evening.drop("2")
    assert roll.resist_with == ("brain",)
    evening.on(roll, c.Resist, source="brain")
    assert evening.drop("4").resist_with == ()
    assert evening.table.snapshot.investigator(kat).resistances["brain"].available == 1
    with pytest.raises(Refused, match="only a failure"):
        evening.on(roll, c.Resist, source="brain")
