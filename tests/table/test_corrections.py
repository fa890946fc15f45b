"""Taps on a roll, and the sheets that follow them."""

import pytest

from rules.house import SCREEN
from table import commands as c
from table.errors import Forbidden, NotFound, Refused, Stale
from tests.table.evening import faces


@pytest.fixture
def tradable(evening, kat):
    """Control 2, gilded, plus one Nerve: a full success, or a mixed one and the Nerve back."""
    evening.declare(kat, "control", drive=1)
    return evening.drop("3 6 g5")


def press(evening):
    evening.table.submit(c.PressButton())
    return evening.table.snapshot.latest


def test_a_gilded_die_that_costs_nothing_is_taken_without_asking(evening, kat):
    evening.declare(kat, "control", drive=1)
    roll = evening.drop("1 5 g4")
    assert (roll.value, roll.gilded_taken, roll.trade, evening.drive(kat)) == (4, True, None, 3)
    assert [die.taken for die in roll.dice] == [False, False, True]
    assert evening.lit["gold"] == "steady"


def test_the_trade_is_offered_taken_and_given_back(evening, kat, tradable):
    assert (tradable.outcome, tradable.trade.outcome, evening.drive(kat)) == ("full", "mixed", 2)
    assert evening.lit == {"green": "steady", "gold": "slow", "blue": "steady"}
    assert (evening.on(tradable, c.TakeGilded).outcome, evening.drive(kat)) == ("mixed", 3)
    assert (evening.on(tradable, c.TakeGilded, take=False).outcome, evening.drive(kat)) == ("full", 2)


def test_no_trade_is_offered_while_the_drive_is_full(evening, kat):
    evening.declare(kat, "control")
    roll = evening.drop("6 g5")
    assert roll.trade is None
    with pytest.raises(Refused, match="Nerve is full"):
        evening.on(roll, c.TakeGilded)


def test_the_trade_stays_open_until_that_investigator_rolls_again(evening, kat, tradable):
    for _ in range(20):
        evening.drop("1")
    assert evening.table.snapshot.roll(evening.table.snapshot.investigator(kat).roll_id).trade
    evening.declare(kat, "strike")
    again = evening.drop("4")
    with pytest.raises(Refused, match="closed"):
        evening.on(tradable, c.TakeGilded)
    evening.on(again, c.VoidRoll)
    assert evening.on(tradable, c.TakeGilded).traded


def test_an_unclaimed_trade_closes_with_the_next_roll(evening):
    roll = evening.drop("6 g5")
    evening.drop("1")
    assert roll.trade and not evening.roll(roll.id).trade


def test_two_dice_show_the_lower_too_and_one_tap_switches(evening):
    roll = evening.drop("6 2")
    assert (roll.outcome, roll.switch.outcome) == ("full", "failure")
    roll = evening.on(roll, c.SetNoDice)
    assert (roll.no_dice, roll.outcome, roll.switch.outcome) == (True, "failure", "full")
    with pytest.raises(Refused, match="two dice"):
        evening.on(evening.drop("1 2 3"), c.SetNoDice)


def test_the_button_toggles_the_trade_else_highest_or_lowest_else_nothing(evening):
    evening.drop("6 g4")
    assert [press(evening).traded for _ in range(2)] == [True, False]
    evening.drop("6 2")
    assert [press(evening).outcome for _ in range(2)] == ["failure", "full"]
    roll = evening.drop("6 2 1")
    assert press(evening) == roll


def test_correcting_a_value_takes_the_gilded_point_back(evening, kat):
    evening.declare(kat, "control", drive=1)
    roll = evening.on(evening.drop("1 2 g5"), c.CorrectDie, die=0, value=6)
    assert (roll.outcome, roll.dice[0].corrected, evening.drive(kat)) == ("full", True, 2)


def test_correcting_a_kind_is_not_followed_by_another_question(evening, kat):
    evening.declare(kat, "survey", drive=1)
    roll = evening.on(evening.drop("1 2 5"), c.CorrectDie, die=2, kind="gilded")
    assert (roll.question, roll.gilded_taken, evening.drive(kat, "intuition")) == (None, True, 6)


def test_a_missed_die_completes_a_short_pool(evening, kat):
    evening.declare(kat, "survey", drive=1)
    roll = evening.on(evening.drop("1 2"), c.AddDie, value=6)
    assert (roll.outcome, evening.drive(kat, "intuition")) == ("full", 5)


def test_taking_out_a_bought_die_gives_its_drive_back(evening, kat):
    evening.declare(kat, "strike", drive=1)
    roll = evening.on(evening.drop("1 6"), c.RemoveDie, die=1)
    assert (roll.outcome, evening.drive(kat)) == ("failure", 3)
    with pytest.raises(Refused, match="needs a die"):
        evening.on(roll, c.RemoveDie, die=0)


def test_voiding_puts_drive_assists_and_resistance_right_and_restoring_charges_again(evening, kat, bo):
    before = evening.sheet(kat), evening.sheet(bo)
    evening.tap(
        c.Assist, declaration_id=evening.declare(kat, "control", drive=2), helper_id=bo, drive="cunning"
    )
    roll = evening.drop("1 1 1 2 g3")
    evening.on(roll, c.Resist)
    evening.drop("g5 1")
    after = evening.sheet(kat), evening.sheet(bo)
    assert (evening.drive(kat), evening.drive(bo, "cunning"), after[0].resisted["nerve"]) == (2, 2, 1)
    assert evening.on(roll, c.VoidRoll).outcome is None
    assert (evening.sheet(kat), evening.sheet(bo)) == before
    evening.on(roll, c.RestoreRoll)
    assert (evening.sheet(kat), evening.sheet(bo)) == after


def test_a_refund_that_no_longer_fits_is_clamped_and_said(evening, kat, tradable):
    evening.tap(c.SpendResource, resource="refresh", investigator_id=kat)
    receipt = evening.tap(c.VoidRoll, roll_id=tradable.id)
    assert receipt.remarks == ("Kat’s Nerve is full, so 1 could not come back.",)
    assert evening.drive(kat) == 3


def test_a_point_that_never_fitted_is_not_taken_back(evening, kat):
    evening.declare(kat, "control")
    evening.on(evening.drop("1 g5"), c.VoidRoll)
    assert evening.drive(kat) == 3


def test_a_roll_long_out_of_memory_can_still_be_corrected(evening):
    first = evening.drop("1")
    for _ in range(30):
        evening.drop("2")
    assert evening.on(first, c.CorrectDie, die=0, value=6).outcome == "full"
    assert evening.log[0] == "6"
    assert faces(evening.table.snapshot.latest) == "2"


def test_a_roll_keeps_the_rules_it_was_judged_under(evening):
    roll = evening.drop("6 6")
    evening.tap(c.SetRules, rules=SCREEN)
    assert evening.on(roll, c.AddDie, value=1).outcome == "critical"
    assert evening.drop("6 6").outcome == "full"
    assert (evening.drop("1 1").outcome, evening.lit["red"]) == ("critical-failure", "slow")


def test_a_correction_is_reported_with_the_dies_portrait(evening):
    heard = []
    evening.table.on_correction(heard.append)
    roll = evening.drop([evening.die("1", doubt="unreadable", portrait="skull")])
    evening.on(roll, c.CorrectDie, die=0, kind="gilded")
    evening.on(roll, c.CorrectDie, die=0, value=6)
    assert [(each.value, each.read_value, each.doubt, each.portrait) for each in heard] == [
        (6, 1, "unreadable", "skull")
    ]


def test_a_stale_tap_is_refused_but_an_unrelated_change_refuses_nothing(evening, tradable):
    seen = evening.table.snapshot.revision
    evening.drop("1")
    evening.tap(c.NoteRoll, roll_id=tradable.id, note="The door holds.")
    assert evening.on(tradable, c.AddDie, value=1, revision=seen).note == "The door holds."
    with pytest.raises(Stale):
        evening.on(tradable, c.AddDie, value=1, revision=seen)


def test_a_hidden_roll_shows_nowhere_until_it_is_revealed(evening, kat):
    table = evening.table
    evening.drop("1")
    evening.declare(kat, "control", drive=1)
    evening.tap(c.HideNext)
    roll = evening.drop("g6 2 3")
    public = table.snapshot
    assert (public.latest, public.latest_hidden, public.open_rolls) == (None, True, ())
    assert [line.id for line in public.recent] == [each.id for each in table.rolls(10)] == [roll.id - 1]
    assert (evening.lit, evening.drive(kat)) == ({"blue": "steady"}, 2)
    assert table.gm_snapshot.latest.outcome == "full"
    for peek in (
        lambda: table.roll(roll.id),
        lambda: table.photo(roll.id, roll.photo.throw_id),
        lambda: evening.on(roll, c.TakeGilded, by="player"),
    ):
        with pytest.raises(NotFound):
            peek()
    with pytest.raises(Forbidden):
        evening.on(roll, c.RevealRoll, by="player")
    assert not evening.drop("2").hidden
    evening.on(roll, c.RevealRoll)
    assert (table.snapshot.latest.id, evening.lit["green"], evening.drive(kat)) == (roll.id, "steady", 3)


def test_a_hidden_roll_that_is_dropped_again_stays_hidden(evening, kat):
    evening.declare(kat, "strike")
    evening.tap(c.HideNext)
    evening.drop("1 2")
    assert evening.drop("5").hidden


def test_deleting_a_roll_erases_its_rows_and_photos(stored):
    kept, roll = stored.drop("1"), stored.drop("6")
    stored.tap(c.NoteRoll, roll_id=roll.id, note="a secret")
    stored.tap(c.DeleteRoll, roll_id=roll.id)
    stored.restart()
    assert stored.log == ["1"]
    assert [path.read_bytes() for path in stored.table.folder.photos.iterdir()] == [
        stored.table.photo(kept.id, kept.photo.throw_id)
    ]
    with stored.table.writing() as db:
        assert "a secret" not in "".join(db.iterdump())


def test_the_second_try_at_a_hidden_throw_that_gave_no_result_is_hidden_too(evening):
    evening.tap(c.HideNext)
    evening.drop([evening.die("1"), evening.die("4", doubt="cocked")])
    assert evening.drop("2 5").hidden
    assert not evening.drop("3").hidden


def test_no_photo_of_a_later_throw_shows_hidden_dice_that_were_left_in_the_tray(evening):
    evening.tap(c.HideNext)
    evening.drop("6 6")
    hidden = evening.land("6", after=0.5)
    assert len(hidden.photos) == 2
    assert evening.land("1", after=300, hand=True).photos == ()
    assert evening.land("2", after=5, knocked=evening.tray[:3], doubtful="6 6 6").photos == ()
    assert evening.land("3", after=5).photos == ()
    evening.on(hidden, c.RevealRoll)
    assert evening.land("4", after=5).photo


def test_photos_are_kept_again_once_the_hidden_dice_are_lifted(evening):
    evening.drop("1")
    evening.tap(c.HideNext)
    evening.land("6", after=5)
    assert evening.land("2", after=5, hand=True, lifted=evening.tray[1:]).photo


def test_a_die_is_corrected_against_what_its_owner_taught(evening, kat):
    evening.declare(kat, "control")
    roll = evening.drop([evening.die("5", own_kinds={kat: "gilded"}), evening.die("2")])
    assert not evening.on(roll, c.CorrectDie, die=0, kind="gilded").dice[0].corrected
    assert evening.on(roll, c.CorrectDie, die=0, kind="standard").dice[0].corrected


def test_a_correction_after_a_scar_keeps_the_rating_that_was_rolled(evening, kat):
    evening.declare(kat, "move", drive=1)
    roll = evening.drop("1 1 2 3")
    evening.edit(kat, ratings={"move": 2})
    roll = evening.on(roll, c.RemoveDie, die=0)
    assert (roll.pool.rating, evening.drive(kat)) == (3, 3)
