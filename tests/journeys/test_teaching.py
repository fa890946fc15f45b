"""Dice of other colours are taught from the phones, and read as taught from the camera's frames."""

import random

import pytest
from playwright.sync_api import expect

from tests.journeys.group import Group


@pytest.fixture(autouse=True)
def same_tumbles_every_run():
    random.seed(6)


def teach(seat, camera, gilded, standard):
    seat.taps_on("Teach in two throws")
    for kind, dice in (("gilded", gilded), ("standard", standard)):
        seat.sees(f"only the {kind} dice")
        camera.throw(dice)
    seat.sees("dice are standard")


def kinds(tower, roll_id):
    return {die.value: die.kind for die in tower.table.roll(roll_id).dice if die.kind_sure}


def test_the_tables_dice_are_taught_and_a_players_own_outrank_them_on_her_rolls(tower, phones):
    group = Group(tower, phones)
    gm, kat = group.gm, group.regular("Kat")

    gm.opens("/setup")
    teach(gm, tower.camera, gilded="b2 b5", standard="r1 r3 r4")
    gm.sees("Blue is gilded", "Red is standard")
    gm.opens("/")
    assert kinds(tower, group.drop("b3 r5")) == {3: "gilded", 5: "standard"}

    kat.page.get_by_role("link", name="My own dice").click()
    teach(kat, tower.camera, gilded="r2 r6", standard="1 4 5")
    kat.sees("Red is gilded")
    kat.opens("/play")
    kat.declares("Control")
    assert kinds(tower, group.drop("2 r4")) == {2: "standard", 4: "gilded"}
    assert kinds(tower, group.drop("b1 r2")) == {1: "gilded", 2: "standard"}

    # No teaching throw was logged.
    assert group.log() == [(None, None, "mixed"), ("Kat", "control", "mixed"), (None, None, "failure")]


def test_one_colour_taught_as_both_kinds_is_warned_of_until_a_lesson_is_forgotten(tower, phones):
    gm = Group(tower, phones).gm
    gm.opens("/gm/rules")
    teach(gm, tower.camera, gilded="b2 b5", standard="b1 b3")
    gm.sees("Lessons 1 (blue dice are gilded) and 2 (blue dice are standard) look too alike", "Lesson 2")
    gm.taps_on("Forget blue", gm.page.get_by_role("listitem").filter(has_text="Lesson 2"))
    expect(gm.region("The table’s dice").get_by_role("status")).to_have_text("")
