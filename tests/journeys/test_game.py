"""Whole scenes of the game, on four phones, with every die read from the camera's frames."""

import random

import pytest

from rules.sheet import Scar
from tests.browser import browser, phones  # noqa: F401
from tests.journeys.group import Group


@pytest.fixture(autouse=True)
def same_tumbles_every_run():
    random.seed(6)


@pytest.fixture
def group(tower, phones):  # noqa: F811
    return Group(tower, phones)


def test_an_assignment_from_the_first_sheet_to_stitch(group):
    gm = group.gm
    kat, odile, bram = map(group.newcomer, ("Kat", "Odile", "Bram"))

    # The circle is one good assignment short of a full track.
    gm.opens("/gm/circle")
    gm.taps_on("Edit the circle")
    gm.front.get_by_label("Illumination").fill("20")
    gm.sends("Save")
    gm.sends("Begin")
    gm.sends("Start")
    gm.opens("/gm")

    # An assist, and the gilded trade.
    kat.declares("Control", adding="1 Nerve")
    odile.assists("Kat", "Cunning")
    kat.sees("Drop three standard, one gilded")
    group.drop("3 6 2 g5")
    kat.sees("Full success")
    kat.has(nerve="3/4")
    kat.sends("Take the gilded 5")
    bram.sees("Mixed success")
    assert group.books() == {"Kat": (4, 2, 4, {}), "Odile": (1, 2, 3, {}), "Bram": (6, 0, 3, {})}

    # A called roll fails and is resisted.
    gm.calls("Strike", ["Bram"], stakes="High")
    bram.sees("high stakes")
    bram.adds("2 Nerve")
    group.drop("1 3 2")
    bram.sees("Failure")
    bram.sends("Resist with Nerve")
    bram.sees("Drop one standard")
    group.drop("4")
    bram.sees("Mixed success", "Resisted")
    assert group.books()["Bram"] == (4, 0, 3, {"nerve": 1})

    # One blow too many.
    gm.marks("Bram", "Bleed")
    for _ in range(4):
        gm.marks("Bram", "Body")
    bram.sees("Incapacitated")
    bram.types("What has changed in you?", "A dragging foot")
    bram.chooses("Move a point from", "Move")
    bram.chooses("Give it to", "Sense")
    bram.sends("Take the scar")
    gm.sends("Brought to safety")
    assert group.sheet("Bram").scars == (Scar("body", "A dragging foot", "move", "sense"),)

    # Two yeses and everyone's Key fill the track.
    gm.opens("/gm/circle")
    gm.taps_on("End the assignment")
    gm.ticks("The threat was dealt with")
    gm.ticks("Something of worth came home")
    gm.ticks("All")
    gm.sends("Award Illumination")
    odile.sees("2 of 24", "The track is full")
    odile.taps_on("Advance")
    odile.chooses("Two more drive points", "Two Nerve")
    odile.chooses("Gild another action", "Survey")
    odile.sends("Take these two")
    odile.has(nerve="3/3")
    kat.types("The circle’s new ability", "A friend at the docks")
    kat.sends("Take it")
    gm.sees("A friend at the docks")

    # Stitch.
    assert group.sheet("Bram").marks == {"body": 0, "brain": 0, "bleed": 1}
    bram.taps_on("Stitch")
    bram.sends("Spend one on Bram")
    gm.sees("3 of 4")
    assert group.sheet("Bram").marks == {"body": 0, "brain": 0, "bleed": 0}
    assert group.log() == [("Kat", "control", "mixed"), ("Bram", "strike", "mixed")]


def test_a_scene_under_the_screen_rules_with_a_risk_die(group):
    gm = group.gm
    kat, odile, bram = map(group.regular, ("Kat", "Odile", "Bram"))
    gm.opens("/gm/rules")
    gm.sends("Screen")

    # The tower learns that red is risk.
    gm.taps_on("Teach risk dice")
    gm.sees("only the risk dice")
    group.tower.camera.throw("r2 r5 r6")
    gm.sees("is risk")
    gm.opens("/gm")

    # The risk die leads a success; the lower gilded die is not on offer, nor is resistance.
    gm.calls("Survey", ["Kat"], risk=1)
    kat.adds("1 Intuition")
    kat.sees("Drop two standard, one gilded, one risk")
    group.drop("2 3 g4 r5")
    odile.sees("Partial success", "With a consequence")
    kat.sees("Partial success")
    kat.is_not_offered("Take the gilded", "Resist")

    # All 1s, resisted with a box of Mind.
    bram.page.get_by_role("link", name="Set Body, Mind and Bleed resistances").click()
    bram.chooses("Mind boxes", "1")
    bram.saves()
    bram.declares("Move")
    group.drop("1 1")
    bram.sees("Critical failure")
    bram.sends("Resist with Mind")
    group.drop("6 6")
    bram.sees("Full success")
    assert group.books() == {"Kat": (4, 2, 3, {}), "Odile": (1, 3, 3, {}), "Bram": (6, 0, 3, {"brain": 1})}

    # A breather between scenes, and back to the old rules, which rewrites nothing.
    gm.sends("Restore 1 Intuition", gm.region("Kat"))
    kat.has(intuition="4/4")
    gm.opens("/gm/rules")
    gm.sends("Quickstart")
    assert group.log() == [("Kat", "survey", "mixed"), ("Bram", "move", "full")]


def test_everyone_rolls_at_once_and_every_sheet_ends_right(group):
    gm = group.gm
    kat, odile, bram = map(group.regular, ("Kat", "Odile", "Bram"))

    # Kat and Odile declare pools that look alike. Bram forgets.
    gm.calls("Let them pick", stakes="High")
    kat.declares("Survey", adding="1 Intuition")
    odile.declares("Sense")
    bram.sees("Next: Kat, Survey", "Pick an action")

    # Odile does not wait her turn, so the tower has the first two rolls the wrong way round.
    odiles = group.drop("2 1 g3")
    kats = group.drop("6 2 g4")
    brams = group.drop("5 2 3")
    assert [name for name, _, _ in group.log()] == ["Kat", "Odile", None]
    odile.claims(odiles, "Sense")
    kat.claims(kats, "As declared")

    # Bram's phone dies, and Kat's stands in.
    bram.page.context.close()
    kat.plays("Bram")
    kat.claims(brams, "Move")
    kat.has(nerve="5/6")
    kat.plays("Kat")

    # Odile resists, two rolls after her own.
    odile.sends("Resist with Intuition")
    group.drop("5 1 g2")
    odile.sees("Mixed success", "Resisted")
    assert group.books() == {
        "Kat": (4, 2, 3, {}),
        "Odile": (1, 3, 3, {"intuition": 1}),
        "Bram": (5, 0, 3, {}),
    }

    # Everyone again. These dice cannot be Kat's, so the tower asks; Bram rolls with no phone at all.
    gm.calls("Survey")
    odile.adds("2 Intuition")
    group.drop("6 6 1")
    gm.sends("It was Odile’s")
    group.drop("2 g5")
    group.drop("3")

    gm.sees("Bram · Survey")
    assert group.books() == {
        "Kat": (4, 2, 4, {}),
        "Odile": (1, 3, 1, {"intuition": 1}),
        "Bram": (5, 0, 3, {}),
    }
    assert group.log() == [
        ("Odile", "sense", "mixed"),
        ("Kat", "survey", "full"),
        ("Bram", "move", "mixed"),
        ("Odile", "survey", "critical"),
        ("Kat", "survey", "mixed"),
        ("Bram", "survey", "failure"),
    ]
    assert not group.tower.table.snapshot.queue
