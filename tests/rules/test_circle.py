from dataclasses import replace

import pytest

from rules.circle import (
    Circle,
    Party,
    end_assignment,
    end_session,
    spend_resource,
    start_assignment,
    start_session,
    take_circle_ability,
)
from rules.errors import IllegalMove
from rules.harm import take_mark
from rules.sheet import Gauge
from rules.spending import shift_resistance


@pytest.fixture
def party(kat):
    worn = replace(take_mark(shift_resistance(kat, "nerve", -1), "body"), gear=("Rope",))
    gone = replace(kat, name="Old Tom", retired=True)
    return Party(Circle(), {"kat": worn, "ode": replace(kat, name="Ode"), "tom": gone})


@pytest.mark.parametrize(("yeses", "keys", "earned"), [(0, "none", 0), (1, "some", 3), (3, "all", 7)])
def test_an_assignment_earns_illumination_and_hands_back_gear(party, yeses, keys, earned):
    after = end_assignment(start_assignment(party), yeses, keys)
    assert after.circle == Circle(illumination=earned)
    assert after.sheets["kat"].gear == ()


def test_a_full_track_carries_over_advances_everyone_and_refills(party):
    party = spend_resource(replace(party, circle=Circle(illumination=20)), "stitch", "kat")
    after = end_assignment(start_assignment(party), 3, "all")
    assert (after.circle.illumination, after.resource("stitch")) == (3, Gauge(3, 3))
    assert [sheet.advancements_due for sheet in after.sheets.values()] == [1, 1, 0]
    circle = take_circle_ability(after.circle, "Safe house")
    with pytest.raises(IllegalMove, match="fills its Illumination track"):
        take_circle_ability(circle, "Another")


def test_stitch_and_refresh_mend_one_investigator(party):
    after = spend_resource(spend_resource(party, "stitch", "kat"), "refresh", "kat")
    kat = after.sheets["kat"]
    assert not any(kat.marks.values())
    assert all(gauge.full for gauge in (*kat.drives.values(), kat.resistance("nerve")))
    assert after.sheets["ode"] == party.sheets["ode"]
    assert [after.resource(name).available for name in ("stitch", "refresh", "train")] == [2, 2, 3]


def test_a_train_die_lasts_for_the_next_game_session_only(party):
    bought = spend_resource(party, "train", "kat")
    playing = start_session(bought)
    later = start_session(end_session(playing))
    assert [stage.sheets["kat"].train_dice for stage in (bought, playing, later)] == [0, 1, 0]


def test_resources_are_refused_when_gone_wasted_or_on_assignment(party):
    with pytest.raises(IllegalMove, match="between assignments"):
        spend_resource(start_assignment(party), "stitch", "kat")
    with pytest.raises(IllegalMove, match="change nothing"):
        spend_resource(party, "stitch", "ode")
    for _ in range(3):
        party = spend_resource(party, "train", "ode")
    with pytest.raises(IllegalMove, match="no Train left"):
        spend_resource(party, "train", "ode")


def test_an_assignment_lasts_three_game_sessions_at_most(party):
    party = start_assignment(party, "The drowned choir")
    for _ in range(3):
        party = end_session(start_session(party))
    with pytest.raises(IllegalMove, match="three game sessions"):
        start_session(party)
