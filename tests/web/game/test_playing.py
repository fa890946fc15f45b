"""What a player can count on, in a real browser."""

from playwright.sync_api import expect

from rules.house import HouseRules
from rules.sheet import Gauge, Scar
from table.commands import CameraFault
from tests.web.game.seats import Player


def sheet_of(rig, name):
    return next(each.sheet for each in rig.table.snapshot.investigators if each.name == name)


def test_a_declared_roll_with_drive_and_a_trade_takes_three_taps_and_is_spoken(rig, kat):
    kat.declares("Control", adding="2 Nerve")
    kat.hears("Drop three standard, one gilded")
    rig.throw("3 6 1 g5")
    kat.hears("Full success")
    expect(kat.button("Take the gilded 5")).to_be_in_viewport()
    kat.sends("Take the gilded 5")
    kat.hears("Mixed success")
    kat.has(nerve="3/4")
    assert kat.taps == 3


def test_an_ability_and_a_train_die_survive_adding_drive(rig, ids, tell, kat):
    tell("spend-resource", resource="train", investigator_id=ids["Kat"])
    tell("start-session")
    kat.declares("Strike")
    kat.taps_on("Ability")
    kat.ticks("1", group="Add gilded dice")
    kat.chooses("Pay from", "Cunning")
    kat.ticks("Raise the result a tier")
    kat.sends("Apply")
    kat.sends("Train die")
    kat.adds("1 Cunning")
    kat.sees("Strike 1 + 1 Cunning + 1 Train + 1 by ability, raised a tier")
    rig.throw("1 2 3 g2")
    kat.sees("Mixed success")
    kat.has(nerve="4/4", cunning="1/2")
    assert sheet_of(rig, "Kat").train_dice == 0


def test_mine_on_the_table_page_claims_a_roll_and_its_extra_dice_can_become_an_assist(rig, kat):
    rig.throw("2 5 3 1")
    kat.opens("/")
    kat.page.get_by_role("link", name="Mine").click()
    kat.sees("Which action, Kat?")
    kat.connected()
    kat.sends("Read")
    kat.has(cunning="0/2")
    kat.taps_on("Read 2 + 2 Cunning")
    kat.chooses("Odile assisted", "With Nerve")
    kat.sends("Put the sheets right")
    kat.has(cunning="1/2")
    assert sheet_of(rig, "Odile").drives["nerve"] == Gauge(2, 3)


def test_two_dice_claimed_for_an_unrated_action_can_be_said_to_be_drive(rig, kat):
    kat.claims(rig.throw("2 6"), "Move")
    kat.sees("Failure")
    kat.taps_on("Move 0 · Change")
    kat.chooses("Your own drive", "2")
    kat.sends("Put the sheets right")
    kat.sees("Full success")
    kat.has(nerve="2/4")


def test_a_newcomer_who_taps_mine_still_claims_the_roll_after_making_a_sheet(rig, phones):
    rig.throw("5")
    zoe = Player(phones(rig.link()))
    zoe.page.get_by_role("link", name="Mine").click()
    zoe.page.get_by_role("link", name="New investigator").click()
    zoe.types("Name", "Zoë")
    zoe.taps_on("Start playing")
    zoe.sees("Which action, Zoë?")


def test_another_investigators_trade_is_not_offered_on_ones_own_page(rig, ids, tell, kat):
    tell("declare", investigator_id=ids["Odile"], action="sense", drive=1)
    assert rig.table.roll(rig.throw("1 2 6 g4")).trade
    kat.sees("Odile · Sense", "Full success")
    kat.is_not_offered("Take the gilded")


def test_an_illegal_tap_says_which_rule_forbids_it(ids, tell, kat):
    for _ in range(4):
        tell("take-mark", investigator_id=ids["Kat"], harm="body")
    kat.sends("Move", refused="incapacitated until brought to safety")


def test_a_double_tap_marks_once_and_it_can_be_undone(rig, ids, kat):
    kat.button("Mark Bleed").dblclick()
    expect(kat.button("Mark Bleed")).to_have_accessible_name("Mark Bleed 1 of 3")
    kat.opens(f"/play/{ids['Kat']}/changes")
    expect(kat.page.get_by_text("Kat took a Bleed mark")).to_have_count(1)
    kat.sends("Undo")
    assert sheet_of(rig, "Kat").marks["bleed"] == 0


def test_what_is_being_typed_or_chosen_outlasts_the_table_moving_on(rig, ids, tell, kat):
    for _ in range(4):
        tell("take-mark", investigator_id=ids["Kat"], harm="brain")
    kat.types("What has changed in you?", "Hears the river")
    kat.chooses("Move a point from", "Sway")
    kat.types("Name it when you need it", "Hooded lan")
    tell("bring-to-safety", investigator_id=ids["Kat"])
    tell("add-gear", investigator_id=ids["Kat"], name="Rope")
    tell("set-rules", rules=HouseRules(screen_wording=True))
    tell("call-roll", action="move")
    rig.throw("1 2")
    kat.catches_up(rig.table.snapshot.revision)
    kat.page.keyboard.type("tern")
    kat.sends("Add", kat.region("Gear"))
    kat.chooses("Give it to", "Sense")
    kat.sends("Take the scar")
    sheet = sheet_of(rig, "Kat")
    assert sheet.gear == ("Rope", "Hooded lantern")
    assert sheet.scars == (Scar("brain", "Hears the river", "sway", "sense"),)


def test_saving_a_sheet_keeps_what_play_changed_while_it_was_open(rig, ids, tell, kat):
    me = ids["Kat"]
    scar = Scar("body", "A <stiff> 'hand'", "move", "read")
    tell("edit-sheet", investigator_id=me, sheet={"scars": [scar], "gilded": ["survey", "control"]})
    kat.opens(f"/play/{me}/sheet")
    kat.types("Pronouns", "they/them")
    kat.page.keyboard.press("Enter")
    kat.ticks("3", group="Read")
    tell("declare", investigator_id=me, action="strike", drive=2)
    rig.throw("1 2 3")
    tell("add-gear", investigator_id=me, name="Rope")
    kat.saves()
    sheet = sheet_of(rig, "Kat")
    assert (sheet.pronouns, sheet.ratings["read"], sheet.scars) == ("they/them", 3, (scar,))
    assert (sheet.drives["nerve"], sheet.gear) == (Gauge(2, 4), ("Rope",))


def test_a_paper_sheet_is_copied_in_with_twenty_taps_and_its_export_imports_again(
    rig, tell, phones, tmp_path
):
    zoe = Player(phones(rig.link("player", "/play")))
    ratings = {"move": 1, "control": 2, "sway": 1, "read": 1, "survey": 2, "focus": 1, "sense": 1}
    zoe.copies_in("Zoë <b>", "Detective", drives=(3, 2, 4), gilded=("control", "survey"), ratings=ratings)
    assert zoe.taps <= 20
    (copied,) = rig.table.snapshot.investigators
    assert {action: rating for action, rating in copied.sheet.ratings.items() if rating} == ratings
    assert copied.sheet.drives == {"nerve": Gauge(3, 3), "cunning": Gauge(2, 2), "intuition": Gauge(4, 4)}

    with zoe.page.expect_download() as download:
        zoe.page.get_by_role("link", name="Export").click()
    download.value.save_as(tmp_path / "zoe.json")
    tell("remove-investigator", investigator_id=copied.id)
    zoe.opens("/play")
    zoe.page.get_by_label("Import a sheet").set_input_files(tmp_path / "zoe.json")
    expect(zoe.page.get_by_role("heading", name="Zoë <b>")).to_be_visible()
    assert sheet_of(rig, "Zoë <b>") == copied.sheet


def test_the_gm_refuses_an_assist_and_hides_a_roll(rig, kat, gm):
    gm.calls("Sense", ["Odile"])
    kat.assists("Odile", "Nerve")
    gm.sends("Refuse")
    kat.sees("Assist refused")
    gm.sends("Hide the next roll")
    rig.throw("6 6 g1")
    gm.sees("Critical success")
    kat.sees("A hidden roll")
    assert "Critical" not in kat.page.content()
    gm.sends("Reveal to everyone")
    kat.sees("Critical success")
    kat.has(nerve="4/4")


def test_of_two_phones_claiming_one_roll_the_second_is_told_why_not(rig, ids, tell, kat):
    roll_id = rig.throw("2 5 3")
    kat.taps_on("Mine")
    kat.catches_up(tell("claim-roll", roll_id=roll_id, investigator_id=ids["Odile"], action="move").revision)
    kat.sends("Read", refused="has just changed")
    assert rig.table.roll(roll_id).investigator == "Odile"


def test_dice_mistaken_for_a_resistance_are_claimed_without_the_roll_they_replaced(rig, ids, tell, kat):
    tell("declare", investigator_id=ids["Odile"], action="move")
    roll_id = rig.throw("2")
    tell("resist", roll_id=roll_id)
    rig.throw("6")
    kat.sees("Resisted")
    kat.claims(roll_id, "Strike")
    assert [(roll.investigator, roll.value) for roll in rig.table.rolls(2)] == [("Kat", 6), ("Odile", 2)]
    kat.sees("Next: Odile, Move")


def test_a_helper_pays_for_a_die_after_it_has_landed(rig, ids, tell, kat):
    tell("declare", investigator_id=ids["Odile"], action="move", drive=1)
    rig.throw("2 5")
    kat.taps_on("I assisted")
    kat.sends("Cunning")
    kat.has(cunning="1/2")
    assert sheet_of(rig, "Odile").drives["nerve"].full


def test_with_the_camera_down_a_declared_roll_is_typed_on_the_players_own_page(rig, kat):
    kat.declares("Strike")
    kat.is_not_offered("Type what you rolled")
    rig.table.submit(CameraFault(message="The cable is loose"))
    kat.taps_on("Type what you rolled")
    kat.taps_on("5")
    kat.sends("Log this roll")
    kat.sees("Kat · Strike · typed", "Mixed success")


def test_a_call_reaches_the_table_page_and_the_tv_before_an_action_is_picked(rig, phones, kat, gm):
    tv = phones(rig.link("view", "/tv"))
    kat.opens("/")
    gm.calls("Let them pick")
    kat.hears("Called to roll: Kat, Odile")
    expect(tv.get_by_text("Called to roll: Kat, Odile")).to_be_visible()
    gm.is_not_offered("Next")
    kat.page.get_by_role("link", name="Pick an action").click()
    kat.sees("Pick an action", within=kat.region("Your pool"))


def test_a_refusal_in_a_sheet_outlasts_news_and_goes_with_the_next_success(rig, ids, tell, kat):
    kat.page.clock.install()
    kat.page.clock.pause_at(kat.page.evaluate("Date.now()") / 1000 + 600)  # or the line would time out
    tell("start-assignment")
    kat.taps_on("Refresh")
    kat.sends("Spend one on Kat", refused="between assignments")
    kat.catches_up(tell("edit-circle", name="The Lantern Street Circle").revision)
    expect(kat.page.locator("dialog[open] #toast")).to_contain_text("between assignments")
    kat.taps_on("Close")
    kat.declares("Move")
    expect(kat.page.locator("#toast")).to_be_empty()


def test_a_scar_can_be_described_on_a_sheet_with_no_ratings(rig, tell, phones):
    me = tell("create-investigator", sheet={"name": "Zoë"}).investigator_id
    for _ in range(4):
        tell("take-mark", investigator_id=me, harm="body")
    zoe = Player(phones(rig.link("player", f"/play/{me}")))
    zoe.page.get_by_role("link", name="Describe it").click()
    zoe.page.get_by_label("What it left").first.fill("A limp")
    zoe.saves()
    assert sheet_of(rig, "Zoë").open_scar is None
