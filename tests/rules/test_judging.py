from dataclasses import astuple
from itertools import combinations_with_replacement, product

import pytest

from rules.dice import Die, parse_die
from rules.errors import IllegalMove
from rules.house import QUICKSTART, SCREEN, HouseRules
from rules.judging import Result, choices, judge
from tests.rules import naive

EVERY_DIE = {face: Die(*face) for face in product(range(1, 7), ("standard", "gilded", "risk"))}
JUDGING_SWITCHES = [HouseRules(*switches) for switches in product((False, True), repeat=4)]


def dice(text):
    return [parse_die(word) for word in text.split()]


def assert_agrees_with_brute_force(faces, rules, zero=False, raised=False):
    picks = naive.legal_picks(faces, rules, zero, raised)
    best, best_gilded = naive.best(picks), naive.best([pick for pick in picks if pick[2]])
    offered = choices([EVERY_DIE[face] for face in faces], rules, zero=zero, raised=raised)
    assert offered.best == Result(*best), faces
    assert offered.trade == (None if best_gilded in (None, best) else Result(*best_gilded)), faces


@pytest.mark.parametrize("rules", [QUICKSTART, SCREEN], ids=lambda rules: rules.preset)
def test_every_pool_of_up_to_six_dice_agrees_with_brute_force(rules):
    for size in range(1, 7):
        for faces in combinations_with_replacement(EVERY_DIE, size):
            assert_agrees_with_brute_force(faces, rules)


@pytest.mark.parametrize("raised", [False, True])
def test_every_mix_of_switches_agrees_with_brute_force(raised):
    for rules in JUDGING_SWITCHES:
        for faces in combinations_with_replacement(EVERY_DIE, 3):
            assert_agrees_with_brute_force(faces, rules, raised=raised)
        for faces, zero in product(product(EVERY_DIE, repeat=2), (False, True)):
            assert_agrees_with_brute_force(faces, rules, zero, raised)


def test_the_worked_control_roll_is_full_or_mixed_with_a_point_back():
    offered = choices(dice("3 6 g5"))
    assert offered.best == Result("full", 6)
    assert offered.trade == judge(dice("3 6 g5"), take_gilded=True) == Result("mixed", 5, drive_back=True)


@pytest.mark.parametrize(
    ("thrown", "how", "expected"),
    [
        ("6 g6", {}, ("critical", 6, True, False)),
        ("6 6 g4", {"take_gilded": True}, ("mixed", 4, True, False)),
        ("5 g4", {}, ("mixed", 4, True, False)),
        ("6 6", {"zero": True}, ("full", 6, False, False)),
        ("6 6", {"zero": True, "raised": True}, ("full", 6, False, False)),
        ("2 g5", {"zero": True}, ("failure", 2, False, False)),
        ("4 g4", {"zero": True}, ("mixed", 4, True, False)),
        ("3 2", {"raised": True}, ("mixed", 3, False, False)),
        ("1 1", {"rules": SCREEN}, ("critical-failure", 1, False, False)),
        ("6 6", {"rules": SCREEN}, ("full", 6, False, False)),
        ("5 g4", {"rules": SCREEN}, ("mixed", 5, False, False)),
        ("3 r5", {"rules": SCREEN}, ("mixed", 5, False, True)),
        ("5 r5", {"rules": SCREEN}, ("mixed", 5, False, False)),
        ("2 r3", {"rules": SCREEN}, ("failure", 3, False, False)),
        ("3 r5", {}, ("mixed", 5, False, False)),
    ],
)
def test_the_rulings(thrown, how, expected):
    assert astuple(judge(dice(thrown), **how)) == expected


@pytest.mark.parametrize(
    ("thrown", "how", "rule"),
    [
        ("", {}, "one to six"),
        ("1 2 3 4 5 6 1", {}, "one to six"),
        ("1 2 3", {"zero": True}, "two dice"),
        ("1 2", {"take_gilded": True}, "no gilded die"),
        ("1 g5", {"zero": True, "take_gilded": True}, "no choice"),
        ("6 g5", {"rules": SCREEN, "take_gilded": True}, "only when it is the highest"),
    ],
)
def test_an_illegal_roll_names_its_rule(thrown, how, rule):
    with pytest.raises(IllegalMove, match=rule):
        judge(dice(thrown), **how)


@pytest.mark.parametrize("text", ["", "0", "7", "g", "g7", "x3", "16", "-1", "gg3", "²"])
def test_what_is_not_a_die_is_refused(text):
    with pytest.raises(IllegalMove, match="is not a die"):
        parse_die(text)
