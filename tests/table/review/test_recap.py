import itertools

import pytest

from rules.house import SCREEN
from table import commands as c
from table.review.recap import recap


@pytest.fixture
def night(evening, ask):
    return lambda: ask(recap, evening.table.snapshot.session.id)


def test_every_throw_of_two_dice_once_is_exactly_the_odds(evening, night):
    for faces in itertools.product("123456", repeat=2):
        evening.drop(faces[0] + " " + faces[1])
    table = night().table
    assert dict(table.thrown) == {"failure": 9, "mixed": 16, "full": 10, "critical": 1}
    assert table.expected == pytest.approx({"critical-failure": 0, **table.thrown})
    assert (table.luck, table.fortune) == (pytest.approx(0), "About even")


def test_each_roll_is_set_against_its_own_pool_and_rules(evening, night):
    evening.on(evening.drop("6 6"), c.SetNoDice, no_dice=True)
    evening.tap(c.SetRules, rules=SCREEN)
    evening.drop("1 1 1")
    expected = night().table.expected
    assert expected["full"] == pytest.approx(1 / 36 + (75 + 16) / 216)
    assert (expected["critical"], expected["critical-failure"]) == (0, pytest.approx(1 / 216))


def test_luck_is_in_standard_deviations_of_the_points(evening, kat, bo, night):
    for who, face in [(bo, "1"), (kat, "6")] * 4:
        evening.declare(who, "strike")
        evening.drop(face)
    lucky, unlucky = night().rollers
    mean, deviation = 4 / 6, (1 - (4 / 6) ** 2) ** 0.5  # of one die, which scores 0 0 0 1 1 2
    assert (lucky.name, lucky.tally.fortune, unlucky.name) == ("Kat", "Charmed", "Bo")
    assert lucky.tally.luck == pytest.approx(4 * (2 - mean) / (2 * deviation))


def test_trades_and_resistances_change_results_but_not_luck(evening, kat, night):
    evening.declare(kat, "control", drive=1)
    evening.on(evening.drop("3 6 g5"), c.TakeGilded)
    evening.declare(kat, "strike", drive=2)
    evening.on(evening.drop("1 2 3"), c.Resist)
    evening.drop("4")
    [roller] = night().rollers
    tally = roller.tally
    assert (dict(tally.thrown), dict(tally.final)) == ({"full": 1, "failure": 1}, {"mixed": 2})
    assert (tally.drive_spent, tally.drive_back, tally.resistances) == (3, 1, 1)


def test_an_assist_is_drive_spent_by_the_helper(evening, kat, bo, night):
    for void in (False, True):
        declaration = evening.declare(kat, "strike", drive=1)
        evening.tap(c.Assist, declaration_id=declaration, helper_id=bo, drive="cunning")
        roll = evening.drop("1 2 3")
        if void:
            evening.on(roll, c.VoidRoll)
    assert {each.name: (each.tally.rolls, each.tally.drive_spent) for each in night().rollers} == {
        "Kat": (1, 1),
        "Bo": (0, 1),
    }


def test_a_streak_runs_through_other_investigators_rolls(evening, kat, bo, night):
    for face in "6145621":
        evening.declare(kat, "strike")
        evening.drop(face)
        evening.declare(bo, "strike")
        evening.drop("1")
    streaks = {each.name: (each.successes_running, each.failures_running) for each in night().rollers}
    assert streaks == {"Kat": (3, 2), "Bo": (0, 7)}


def test_void_and_hidden_rolls_are_left_out_until_they_count(evening, night):
    evening.on(evening.drop("1"), c.VoidRoll)
    evening.tap(c.HideNext)
    hidden = evening.on(evening.drop("6 6"), c.NoteRoll, note="The butler")
    assert (night().table.rolls, night().timeline, night().noted) == (0, [], [])
    evening.on(hidden, c.RevealRoll)
    assert (night().timeline, [roll.note for roll in night().noted]) == (["critical"], ["The butler"])
