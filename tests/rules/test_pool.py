from dataclasses import replace

import pytest

from rules.dice import Die
from rules.errors import IllegalMove
from rules.house import QUICKSTART, SCREEN
from rules.judging import judge
from rules.pool import Adjustments, Assist, Pool
from rules.sheet import Gauge
from rules.spending import base_pool, check_pool, check_resistance, recover, shift_drive, shift_resistance
from rules.wording import describe_dice, word


@pytest.mark.parametrize(
    ("pool", "to_drop"),
    [
        (Pool("control", 2, True, drive=1), "two standard, one gilded"),
        (Pool("sense", 0), "two standard"),
        (Pool("sense", 0, True, adjustments=Adjustments(gild=1)), "one standard, one gilded"),
        (Pool("sense", 0, True, drive=1), "one gilded"),
        (Pool("move", 1, assists=(Assist("a", "cunning"), Assist("b", "nerve")), train=1), "four standard"),
        (Pool("move", 2, adjustments=Adjustments(1, 1, gild=1)), "two standard, two gilded"),
        (Pool("move", 1, True, risk=2, adjustments=Adjustments(gild=2)), "one gilded, two risk"),
    ],
)
def test_a_pool_says_which_dice_to_drop(pool, to_drop):
    assert describe_dice(pool.dice) == to_drop


def test_a_zero_rating_with_one_drive_is_a_normal_pool():
    assert Pool("sense", 0).zero
    assert not Pool("sense", 0, drive=1).zero


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"drive": 4}, "never exceeds six"),
        ({"drive": 2, "train": 1, "risk": 1}, "never exceeds six"),
        ({"drive": -1}, "never taken away"),
        ({"assists": (Assist("ode", "nerve"), Assist("ode", "intuition"))}, "one die, no more"),
        ({"adjustments": Adjustments(add_gilded=2, gild=2)}, "three gilded"),
        ({"drive": 1, "adjustments": Adjustments(pay_from="cunning")}, "0 Cunning left"),
        ({"assists": (Assist("ode", "cunning"),)}, "Ode has 0 Cunning"),
        ({"assists": (Assist("kat", "nerve"),)}, "another player"),
        ({"train": 1}, "no Train die"),
        ({"risk": 1}, "house rule"),
    ],
)
def test_an_illegal_pool_names_its_rule(kat, change, rule):
    sheets = {"kat": kat, "ode": replace(kat, name="Ode")}
    with pytest.raises(IllegalMove, match=rule):
        check_pool(replace(base_pool(kat, "survey"), **change), "kat", sheets, QUICKSTART)


def test_the_incapacitated_neither_roll_nor_assist(kat):
    sheets = {"kat": kat, "ode": replace(kat, name="Ode", incapacitated=True)}
    for roller, assists in (("ode", ()), ("kat", (Assist("ode", "nerve"),))):
        with pytest.raises(IllegalMove, match="Ode is incapacitated"):
            check_pool(Pool("move", 0, assists=assists), roller, sheets, QUICKSTART)


def test_the_worked_strike_is_resisted_with_one_die(kat):
    pool = replace(base_pool(kat, "strike"), drive=2)
    assert judge([Die(1), Die(3), Die(2)]).outcome == "failure"
    check_resistance(kat, "strike", "failure", "nerve", QUICKSTART)
    assert (pool.size, pool.reroll().size) == (3, 1)
    assert judge([Die(4)]).outcome == "mixed"


def test_a_reroll_is_gilded_by_choice_and_lower_of_two_at_zero():
    pool = Pool("sense", 0, True, drive=2, train=1, risk=1, adjustments=Adjustments(add_gilded=1))
    assert pool.reroll().zero
    assert describe_dice(pool.reroll().dice) == "one standard, one gilded"
    assert describe_dice(pool.reroll(gilded=False).dice) == "two standard"


def test_resistances_follow_the_maximum_not_what_is_left(kat):
    spent = shift_drive(kat, "nerve", -2)
    assert spent.drives["nerve"] == Gauge(1, 4)
    assert [spent.resistance(drive).available for drive in spent.drives] == [1, 0, 2]


@pytest.mark.parametrize(
    ("outcome", "source", "rules", "rule"),
    [
        ("failure", "nerve", QUICKSTART, "no Nerve resistance left"),
        ("failure", "intuition", QUICKSTART, "resisted with Nerve"),
        ("mixed", "body", SCREEN, "only a failure"),
        ("failure", "nerve", SCREEN, "Body or Mind or Bleed"),
        ("failure", "brain", SCREEN, "no Mind resistance"),
    ],
)
def test_an_illegal_resistance_names_its_rule(kat, outcome, source, rules, rule):
    with pytest.raises(IllegalMove, match=rule):
        check_resistance(shift_resistance(kat, "nerve", -1), "strike", outcome, source, rules)


def test_shifts_stop_at_the_ends(kat):
    assert [shift_drive(kat, "nerve", n).drives["nerve"].available for n in (-9, 9)] == [0, 4]
    assert [shift_resistance(kat, "intuition", n).resistance("intuition").available for n in (-9, 9)] == [
        0,
        2,
    ]


def test_scene_recovery_needs_its_switch(kat):
    assert recover(kat, "cunning", 1, SCREEN).drives["cunning"] == Gauge(1, 2)
    with pytest.raises(IllegalMove, match="house rule"):
        recover(kat, "cunning", 1, QUICKSTART)


def test_screen_wording():
    names = ("mixed", "brain", "gm")
    assert [word(name) for name in names] == ["Mixed success", "Brain", "GM"]
    assert [word(name, SCREEN) for name in names] == ["Partial success", "Mind", "Circle Master"]
