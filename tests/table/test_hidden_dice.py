"""A hidden roll's dice stay in the tray, where later throws land beside them and knock them."""

import pytest

from table import commands as c
from table.errors import NotFound, Refused
from table.review import history
from table.review.export import export
from table.review.log import reading
from tests.table.evening import faces


def hide(evening, dice="6"):
    evening.tap(c.HideNext)
    return evening.drop(dice)


def knock(evening, **more):
    """A 2 and a 3 are thrown, and the 3 cannot be told from the hidden 6."""
    return evening.land("2", **{"after": 5, "knocked": evening.tray[:1], "doubtful": "3 6", **more})


def lose_track(evening):
    evening.tray = [evening.die(str(die.value)) for die in evening.tray]


def values_players_see(evening):
    return {die.value for roll in evening.table.rolls(10) for die in roll.dice + roll.other_dice}


def test_only_the_gm_is_asked_which_dice_count(evening):
    hide(evening)
    roll = knock(evening)
    assert (evening.table.snapshot.latest, values_players_see(evening)) == (None, set())
    assert evening.table.gm_snapshot.latest.question.kind == "which-dice"
    with pytest.raises(NotFound):
        evening.on(roll, c.ChooseDice, dice=[1], by="player")


def test_the_gms_answer_shows_the_roll_without_the_hidden_die(stored):
    hide(stored)
    roll = knock(stored)
    stored.restart()
    stored.on(roll, c.ChooseDice, dice=[1])
    assert (faces(stored.table.snapshot.latest), values_players_see(stored)) == ("2 3", {2, 3})
    assert len(b"".join(export(stored.table.folder, "json", gm=False)).splitlines()) == 1
    with reading(stored.table.folder) as db:
        assert not any("6" in event.summary for event in history.events(db, roll.id))
        assert sorted(row[0] for row in db.execute("SELECT value FROM dice WHERE roll_id = 2")) == [2, 3]


def test_a_straggler_that_knocks_a_hidden_die_does_not_show_it(evening):
    hide(evening)
    first = evening.land("1", after=5)
    assert knock(evening, after=0.5).id == first.id
    assert values_players_see(evening) == set()
    assert faces(evening.table.roll(evening.on(first, c.ChooseDice, dice=[2]).id)) == "1 2 3"


@pytest.mark.parametrize(
    ("command", "fields"),
    [(c.RevealRoll, {}), (c.RemoveDie, {"die": 2}), (c.CorrectDie, {"die": 2, "value": 1})],
)
def test_no_other_tap_gives_the_hidden_die_away(evening, command, fields):
    hide(evening)
    with pytest.raises(Refused, match="which dice count"):
        evening.on(knock(evening), command, **fields)


def test_revealing_one_hidden_roll_shows_nothing_of_another_that_it_knocked(evening):
    hide(evening)
    evening.tap(c.HideNext)
    roll = evening.on(knock(evening), c.ChooseDice, dice=[1])
    assert roll.hidden
    evening.on(roll, c.RevealRoll)
    assert values_players_see(evening) == {2, 3}


def test_the_second_try_after_such_a_knock_is_public(evening, kat):
    hide(evening)
    evening.declare(kat, "survey")
    knock(evening)
    assert evening.drop("4 5").investigator_id == kat
    assert values_players_see(evening) == {4, 5}


def test_everyone_is_asked_where_the_hidden_die_was_not_the_one_knocked(evening):
    hide(evening)
    evening.land("1", after=5)
    knock(evening, knocked=evening.tray[1:], doubtful="3 1")
    assert evening.table.snapshot.latest.question.kind == "which-dice"


@pytest.mark.parametrize("restart", [True, False], ids=["restart", "new outline"])
def test_hidden_dice_stay_hidden_when_the_camera_has_lost_track_of_them(stored, restart):
    hide(stored, "6 6")
    if restart:
        stored.restart()
    lose_track(stored)
    assert stored.land("1", after=5).photos == ()
    knock(stored)
    assert values_players_see(stored) == {1}
    assert stored.drop("4").photo


def test_a_track_number_that_is_given_out_again_after_a_fault_is_not_trusted(evening):
    evening.drop("1")
    evening.tap(c.HideNext)
    evening.land("6", after=5)
    evening.table.submit(c.CameraFault(message="Unplugged."))
    evening.table.submit(c.CameraRecovered())
    evening.tray = [evening.tray[0].model_copy(update={"value": 6})]
    evening.wait(5)
    assert evening.land("2", after=5).photos == ()
