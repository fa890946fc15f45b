"""Sheets, the circle, and the trace and undo of every change."""

import json

import pytest

from rules.house import SCREEN
from table import commands as c
from table.errors import Forbidden, Refused, Stale


def undo(evening, receipt, **fields):
    return evening.tap(c.UndoChange, event_id=receipt.revision, **fields)


def mark(evening, investigator, harm="body", **fields):
    return evening.tap(c.TakeMark, investigator_id=investigator, harm=harm, **fields)


def test_an_edit_changes_only_what_it_names(evening, kat):
    evening.edit(kat, ratings={"sense": 1}, drives={"nerve": {"maximum": 4}})
    sheet = evening.sheet(kat)
    assert (
        sheet.ratings["sense"],
        sheet.ratings["move"],
        evening.drive(kat),
        evening.drive(kat, "cunning"),
    ) == (1, 3, 4, 3)
    with pytest.raises(Refused, match="Available Nerve is 0 to 4"):
        evening.edit(kat, drives={"nerve": {"available": 5}})


def test_two_phones_may_change_different_values_but_not_the_same_one(evening, kat):
    seen = evening.table.snapshot.revision
    mark(evening, kat, revision=seen)
    mark(evening, kat, "bleed", revision=seen)
    with pytest.raises(Stale, match="Kat’s sheet"):
        mark(evening, kat, revision=seen)
    assert evening.sheet(kat).marks == {"body": 1, "brain": 0, "bleed": 1}


def test_a_second_investigator_of_the_same_name_is_refused(evening, kat):
    with pytest.raises(Refused, match="already an investigator"):
        evening.join("kat")


def test_a_pasted_name_and_a_capitalised_specialty_are_understood(evening):
    sheet = evening.sheet(evening.join(" Kat\xa0\nMoss ", specialty="Doctor"))
    assert (sheet.name, sheet.role) == ("Kat Moss", "scholar")


def test_a_fourth_mark_scars_and_incapacitates_and_a_fourth_scar_retires(evening, kat):
    for scar in range(4):
        for _ in range(4):
            mark(evening, kat)
        with pytest.raises(Refused, match="incapacitated"):
            evening.declare(kat, "strike")
        lowered, raised = ("move", "sway") if scar % 2 == 0 else ("sway", "move")
        evening.tap(c.DescribeScar, investigator_id=kat, text="A limp", lowered=lowered, raised=raised)
        evening.tap(c.BringToSafety, investigator_id=kat)
    with pytest.raises(Forbidden):
        evening.tap(c.EditSheet, investigator_id=kat, sheet={"retired": True}, by="player")
    retired = evening.tap(c.Retire, investigator_id=kat)
    with pytest.raises(Forbidden):
        undo(evening, retired, by="player")
    assert evening.sheet(kat).retired


def test_an_assignment_fills_the_track_and_brings_advancement_and_resources(evening, kat, bo):
    evening.tap(c.EditCircle, name="The Lamplighters", illumination=20)
    evening.tap(c.StartAssignment, name="The Mill")
    mark(evening, kat)
    evening.tap(c.AddGear, investigator_id=kat, name="Lantern")
    with pytest.raises(Refused, match="between assignments"):
        evening.tap(c.SpendResource, resource="stitch", investigator_id=kat)
    evening.tap(c.EndAssignment, yes_answers=2, keys="all")
    evening.tap(c.Advance, investigator_id=kat, action_point="sway", gild="sway")
    evening.tap(c.TakeCircleAbility, ability="Safe house")
    evening.tap(c.SpendResource, resource="stitch", investigator_id=kat)
    snapshot, sheet = evening.table.snapshot, evening.sheet(kat)
    assert (snapshot.circle.illumination, snapshot.resources["stitch"].available) == (2, 2)
    assert (sheet.marks["body"], sheet.gear, sheet.gilded, sheet.advancements_due) == (
        0,
        (),
        ("control", "sway"),
        0,
    )


def test_a_train_die_serves_one_roll_of_the_next_game_session(evening, kat):
    evening.tap(c.SpendResource, resource="train", investigator_id=kat)
    evening.tap(c.StartSession)
    evening.declare(kat, "strike", train=1)
    roll = evening.drop("1 4")
    assert (roll.outcome, evening.sheet(kat).train_dice, evening.drive(kat)) == ("mixed", 0, 3)
    evening.on(roll, c.VoidRoll)
    assert evening.sheet(kat).train_dice == 1


def test_a_train_die_is_also_ready_in_a_game_session_that_began_by_itself(evening, kat):
    evening.drop("1")
    evening.tap(c.SpendResource, resource="train", investigator_id=kat)
    with pytest.raises(Refused, match="no Train die"):
        evening.declare(kat, "strike", train=1)
    evening.wait(24 * 3600)
    evening.declare(kat, "strike", train=1)
    assert evening.drop("1 4").pool.train == 1


def test_scene_recovery_is_a_house_rule(evening, kat):
    evening.edit(kat, drives={"nerve": {"available": 0}})
    with pytest.raises(Refused, match="house rule"):
        evening.tap(c.RecoverDrive, investigator_id=kat, drive="nerve")
    evening.tap(c.SetRules, rules=SCREEN)
    evening.tap(c.RecoverDrive, investigator_id=kat, drive="nerve", points=2)
    assert evening.drive(kat) == 2


def test_every_change_is_traced_to_its_cause(evening, kat, bo):
    evening.tap(c.Assist, declaration_id=evening.declare(bo, "strike"), helper_id=kat, drive="cunning")
    roll = evening.drop("1 2")
    undo(evening, mark(evening, kat, "brain"))
    assert [(each.cause, each.lines, each.roll_id, each.undone) for each in evening.table.changes(kat)] == [
        ("Undone: Kat took a Brain mark.", ("Kat: Brain marks 1 → 0",), None, False),
        ("Kat took a Brain mark.", ("Kat: Brain marks 0 → 1",), None, True),
        ("Roll 1: an assist", ("Kat: Cunning 3 → 2",), roll.id, False),
        ("Kat joined the circle.", ("Kat: sheet added",), None, False),
    ]


def test_the_trace_speaks_in_the_tables_own_words(evening, kat):
    evening.tap(c.SetRules, rules=SCREEN)
    evening.edit(kat, marks={"brain": 3})
    mark(evening, kat, "brain")
    evening.tap(c.StartAssignment, name="The Mill")
    evening.tap(c.StartSession)
    assert [line for change in evening.table.changes(limit=3) for line in change.lines] == [
        "The circle: Game sessions this assignment 0 → 1",
        "The circle: playing a game session",
        "The circle: Assignment none → The Mill",
        "Kat: Mind marks 3 → 0",
        "Kat: Scars none → Mind",
        "Kat: incapacitated",
    ]


def test_undo_reverses_all_of_one_event_and_keeps_later_ones(evening, kat):
    mark(evening, kat)
    stitch = evening.tap(c.SpendResource, resource="stitch", investigator_id=kat)
    mark(evening, kat)
    undo(evening, stitch)
    assert (evening.sheet(kat).marks["body"], evening.table.snapshot.resources["stitch"].available) == (2, 2)
    with pytest.raises(Refused, match="already been undone"):
        undo(evening, stitch)


def test_undo_will_not_overwrite_later_words(evening, kat):
    first, second = evening.edit(kat, style="Tweed"), evening.edit(kat, style="Silk")
    with pytest.raises(Refused, match="later change first"):
        undo(evening, first)
    undo(evening, second)
    undo(evening, first)
    assert evening.sheet(kat).style == ""


def test_an_undone_cost_is_not_refunded_again_by_voiding(evening, kat):
    evening.edit(kat, drives={"nerve": {"available": 2}})
    evening.declare(kat, "strike", drive=1)
    roll = evening.drop("1 2")
    evening.tap(c.UndoChange, event_id=evening.table.changes(kat)[0].event_id)
    evening.on(roll, c.CorrectDie, die=0, value=4)
    assert evening.drive(kat) == 2
    evening.on(roll, c.VoidRoll)
    assert evening.drive(kat) == 2


def test_a_removed_investigator_keeps_their_rolls_and_can_be_brought_back(evening, kat):
    evening.declare(kat, "strike")
    roll, sheet = evening.drop("4"), evening.sheet(kat)
    removed = evening.tap(c.RemoveInvestigator, investigator_id=kat)
    assert evening.on(roll, c.CorrectDie, die=0, value=5).investigator == "Kat"
    undo(evening, removed)
    assert evening.sheet(kat) == sheet


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_sheet_exports_and_imports_whole(evening, stored, kat, saved):
    evening.edit(kat, name="Zoë <b>", abilities="One\nTwo", gear=["Rope"], resisted={"nerve": 1})
    for _ in range(5):
        mark(evening, kat)
    receipt = stored.tap(c.ImportSheet, text=saved(evening.table.export_sheet(kat)))
    assert stored.sheet(receipt.investigator_id) == evening.sheet(kat)


def sheet_file(version=1, **sheet):
    return json.dumps({"format": "gilded-tower-sheet", "version": version, "sheet": {"name": "Kat", **sheet}})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "JSON"),
        ("[" * 100_000, "JSON"),
        ("[]", "the file"),
        (sheet_file(version=2), "version"),
        (sheet_file(ratings={"move": 4}), "ratings.move"),
        (sheet_file(ratings={"move": True}), "ratings.move"),
        (sheet_file(ratigns={}), "ratigns"),
        (sheet_file(name=" "), "needs a name"),
        (sheet_file().replace('"name"', '"name": "Bo", "name"'), "twice"),
    ],
    ids=range(9),
)
def test_a_bad_sheet_file_is_refused_with_its_cause(evening, text, cause):
    with pytest.raises(Refused, match=cause):
        evening.tap(c.ImportSheet, text=text)
    assert evening.table.snapshot.investigators == ()


def test_a_player_cannot_bring_back_what_the_gm_undid_of_the_gms_own(evening, kat):
    evening.tap(c.StartAssignment)
    undone = undo(evening, evening.tap(c.EndAssignment, yes_answers=3, keys="all"))
    with pytest.raises(Forbidden):
        undo(evening, undone, by="player")
    undo(evening, undo(evening, mark(evening, kat)), by="player")
    assert (evening.table.snapshot.circle.illumination, evening.sheet(kat).marks["body"]) == (0, 1)


def test_undo_makes_no_second_investigator_of_the_same_name(evening, kat):
    removed = evening.tap(c.RemoveInvestigator, investigator_id=kat)
    evening.join("Kat")
    with pytest.raises(Refused, match="already an investigator"):
        undo(evening, removed)


def test_a_train_die_is_lost_when_a_game_session_that_began_by_itself_is_ended(evening, kat):
    evening.tap(c.SpendResource, resource="train", investigator_id=kat)
    evening.drop("1")
    evening.tap(c.SpendResource, resource="train", investigator_id=kat)
    assert evening.sheet(kat).train_dice == 1
    evening.tap(c.EndSession)
    assert (evening.sheet(kat).train_dice, evening.sheet(kat).train_waiting) == (0, 1)
