"""Every page and state at 360 px: axe-core, 44 px targets, no sideways scrolling, and a screenshot."""

import pytest

from rules.house import SCREEN
from tests.browser import check_page


@pytest.fixture
def look(rig, tmp_path):
    def at(seat, name, *texts):
        seat.catches_up(rig.table.gm_snapshot.revision)
        seat.sees(*texts)
        whole = not seat.page.locator("dialog[open]").count()
        seat.page.screenshot(path=tmp_path / f"{name}.png", full_page=whole)
        check_page(seat.page)
        seat.page.keyboard.press("Escape")

    return at


def test_a_players_turn(rig, ids, tell, kat, look):
    look(kat, "idle", "just drop the dice")
    kat.declares("Control", adding="1 Nerve")
    tell("declare", investigator_id=ids["Odile"], action="sense")
    look(kat, "pool", "Drop two standard, one gilded", "Then: Odile, Sense")
    kat.taps_on("Ability")
    look(kat, "ability", "Raise the result a tier")
    kat.taps_on("Assist")
    look(kat, "assist", "Which drive pays?")
    rig.throw("3 6 g5")
    look(kat, "trade", "Take the gilded 5", "Resist with Nerve")
    kat.taps_on("Control 2 + 1 Nerve")
    look(kat, "payment", "Who paid for the dice?")
    rig.throw("2 g1 3")
    rig.throw("4 2")
    kat.page.get_by_text("Earlier rolls").click()
    look(kat, "unclaimed", "Your last roll is still open", "Odile · Sense")
    kat.taps_on("Mine")
    look(kat, "claim", "Which action, Kat?")
    tell("call-roll", stakes="high")
    rig.throw("2 4?")
    look(kat, "called", "Pick an action", "high stakes")


def test_long_names_and_the_largest_and_smallest_pools(rig, ids, tell, kat, look):
    me, odile = ids["Kat"], ids["Odile"]
    tell("set-rules", rules=SCREEN)
    boxes = {"body": 3, "brain": 2, "bleed": 1}
    long = {"name": "Katarzyna Wolkenstein-Featherstonehaugh III", "harm_boxes": boxes}
    tell("edit-sheet", investigator_id=me, sheet=long)
    tell("edit-sheet", investigator_id=odile, sheet={"name": "O" * 60})
    tell("declare", investigator_id=odile, action="sense")
    kat.declares("Sense")
    look(kat, "no-dice", "the lower counts", "Roll now")
    tell("call-roll", investigator_ids=[me], action="survey", stakes="high", risk=2)
    kat.sees("two risk")
    kat.adds("2 Intuition")
    kat.sends("Roll now")
    look(kat, "six", "Drop three standard, one gilded, two risk")
    rig.throw("1 2 3 g1 r2 r2")
    look(kat, "harms", "Resist with Bleed")
    kat.sends("Resist with Mind")
    look(kat, "resisting", "resisting")


def test_a_players_sheet(ids, tell, kat, look):
    me = ids["Kat"]
    for harm in ["body"] * 4 + ["bleed"] * 3:
        tell("take-mark", investigator_id=me, harm=harm)
    tell("edit-circle", name="The Lantern Street Circle", illumination=20)
    tell("start-assignment")
    tell("end-assignment", yes_answers=3, keys="all")
    tell("add-gear", investigator_id=me, name="Hooded lantern")
    look(kat, "scar", "Incapacitated", "A new Body scar", "The track is full")
    kat.taps_on("Advance")
    look(kat, "advance", "Choose two of the four")
    kat.taps_on("Stitch")
    look(kat, "stitch", "Spend one on Kat")
    kat.opens(f"/play/{me}/sheet")
    for summary in kat.page.locator("summary").all():
        summary.click()
    look(kat, "edit", "Scar 4")
    for path, name, text in [
        ("/play/pick", "pick", "Who are you playing?"),
        ("/play/new", "new", "Start playing"),
        (f"/play/{me}/changes", "changes", "Kat took a Bleed mark"),
        (f"/play/{me}/dice", "own-dice", "on Kat’s rolls"),
    ]:
        kat.opens(path)
        look(kat, name, text)


def test_the_gms_pages(rig, ids, tell, gm, look):
    look(gm, "scene", "Kat", "Odile")
    tell("set-rules", rules=SCREEN)
    gm.taps_on("Call for a roll")
    look(gm, "call", "Risk dice")
    tell("hide-next")
    rig.throw("1 1")
    called = tell("call-roll", action="survey", stakes="high", risk=1)
    tell(
        "edit-sheet",
        investigator_id=ids["Kat"],
        sheet={"harm_boxes": {"body": 2}, "drives": {"nerve": {"available": 2}}},
    )
    for _ in range(4):
        tell("take-mark", investigator_id=ids["Kat"], harm="brain")
    tell("bring-to-safety", investigator_id=ids["Kat"])
    tell("assist", declaration_id=called.declaration_id, helper_id=ids["Kat"], drive="nerve")
    look(gm, "busy", "Reveal to everyone", "Kat assists with Nerve", "Describing a scar")
    gm.opens("/gm/circle")
    look(gm, "between", "Between assignments")
    tell("start-assignment", name="The drowned choir")
    tell("start-session")
    look(gm, "assignment", "The drowned choir")
    gm.taps_on("End the assignment")
    look(gm, "illumination", "Get the story")
    gm.taps_on("Edit the circle")
    look(gm, "edit-circle", "Track length")
    gm.opens("/gm/rules")
    look(gm, "rules", "Scene recovery")
    gm.opens("/gm/changes")
    look(gm, "all-changes", "An assignment began")
