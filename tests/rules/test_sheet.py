from dataclasses import replace

import pytest

from rules.advancement import Advancement, advance
from rules.editing import add_gear, edit
from rules.errors import IllegalMove
from rules.harm import bring_to_safety, clear_mark, describe_scar, retire, take_mark
from rules.sheet import Gauge, Scar
from rules.spending import shift_resistance


def marked(sheet, harm, times):
    for _ in range(times):
        sheet = take_mark(sheet, harm)
    return sheet


def test_a_mark_on_a_full_track_clears_it_incapacitates_and_scars(kat):
    full = marked(take_mark(kat, "bleed"), "body", 3)
    assert (full.marks["body"], full.incapacitated) == (3, False)
    down = take_mark(full, "body")
    assert (down.marks, down.incapacitated, down.open_scar) == ({"body": 0, "brain": 0, "bleed": 1}, True, 0)
    scarred = bring_to_safety(describe_scar(down, "A stiff hand", "control", "sense"))
    assert scarred.scars == (Scar("body", "A stiff hand", "control", "sense"),)
    assert (scarred.ratings["control"], scarred.ratings["sense"], scarred.incapacitated) == (1, 1, False)
    assert clear_mark(scarred, "bleed").marks["bleed"] == 0


@pytest.mark.parametrize(
    ("scar", "rule"),
    [
        ((" ", "control", "sense"), "line of text"),
        (("Limp", "control", "control"), "different"),
        (("Limp", "move", "sense"), "has none"),
        (("Limp", "control", "survey"), "highest rating"),
    ],
)
def test_an_illegal_scar_names_its_rule(kat, scar, rule):
    with pytest.raises(IllegalMove, match=rule):
        describe_scar(marked(kat, "brain", 4), *scar)


def test_a_fourth_scar_retires_only_once_confirmed(kat):
    with pytest.raises(IllegalMove, match="fourth scar"):
        retire(marked(kat, "bleed", 15))
    worn = marked(kat, "bleed", 16)
    assert (worn.retired, retire(worn).retired) == (False, True)


def test_gear_stops_at_three(kat):
    laden = add_gear(add_gear(add_gear(kat, "Rope"), " Lamp "), "Salt")
    assert laden.gear == ("Rope", "Lamp", "Salt")
    with pytest.raises(IllegalMove, match="three pieces"):
        add_gear(laden, "Map")


@pytest.mark.parametrize(
    ("nerve", "rule"), [(Gauge(5, 4), "0 to 4"), (Gauge(-1, 4), "0 to 4"), (Gauge(1, 10), "0 to 9")]
)
def test_a_drive_stays_in_range(kat, nerve, rule):
    with pytest.raises(IllegalMove, match=rule):
        edit(kat, drives={**kat.drives, "nerve": nerve})


def test_lowering_a_maximum_forgets_a_resistance_spent_from_the_lost_box(kat):
    lowered = edit(shift_resistance(kat, "intuition", -2), drives={**kat.drives, "intuition": Gauge(3, 3)})
    assert lowered.resistance("intuition") == Gauge(0, 1)


def test_advancement_takes_two_different_options(kat):
    due = replace(kat, advancements_due=2)
    once = advance(due, Advancement(action_point="move", drive_points=("cunning", "cunning")))
    assert (once.ratings["move"], once.drives["cunning"]) == (1, Gauge(2, 4))
    twice = advance(once, Advancement(ability="Night eyes", gild="move"))
    assert (twice.abilities, twice.gilded[-1], twice.advancements_due) == ("Night eyes", "move", 0)
    for sheet, picks, rule in [
        (twice, Advancement(ability="More", gild="hide"), "fills its Illumination track"),
        (due, Advancement(gild="hide"), "two different"),
        (due, Advancement(action_point="survey", gild="hide"), "highest rating"),
        (due, Advancement(action_point="move", gild="control"), "already gilded"),
    ]:
        with pytest.raises(IllegalMove, match=rule):
            advance(sheet, picks)
