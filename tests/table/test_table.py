"""The way in, the way out, and time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from table import commands as c
from table.errors import Forbidden, NotSaved, Refused
from tests.table.evening import Evening

YEAR = 365 * 86400


def sessions(evening):
    return [roll.session_id for roll in reversed(evening.table.rolls(100))]


def test_a_repeated_request_is_applied_once_even_across_a_restart(stored):
    command = c.TypeRoll(dice=[{"value": 5}])
    first = stored.table.submit(command)
    stored.restart()
    assert stored.table.submit(command) == first.model_copy(update={"repeated": True})
    with pytest.raises(Refused, match="something else"):
        stored.table.submit(c.TypeRoll(request_id=command.request_id, dice=[{"value": 6}]))
    assert stored.log == ["5"]


def test_phones_acting_at_once_apply_an_action_once(evening, kat):
    seen = evening.table.snapshot.revision

    def tap(_):
        try:
            return bool(evening.tap(c.TakeMark, investigator_id=kat, harm="body", revision=seen))
        except Refused:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(tap, range(8))) == evening.sheet(kat).marks["body"] == 1


@pytest.mark.parametrize(
    ("command", "by"), [(c.Pause(), "view"), (c.HideNext(), "player"), (c.Tumbling(), "gm")]
)
def test_too_low_a_role_changes_nothing(evening, command, by):
    before = evening.table.snapshot
    with pytest.raises(Forbidden):
        evening.table.submit(command, by)
    assert evening.table.snapshot is before


def test_every_public_command_is_documented_and_none_is_the_towers_own():
    assert all(command.__doc__ and command.least_role in ("player", "gm") for command in c.COMMANDS.values())
    assert c.COMMANDS["void-roll"] is c.VoidRoll


def test_listeners_hear_every_change_in_order_and_nothing_while_idle(evening):
    heard = []
    evening.table.on_snapshot(heard.append)
    evening.drop("4")
    evening.wait(1)
    assert [(each.version, each.tumbling, each.lights.amber) for each in heard] == [
        (1, False, "off"),
        (2, True, "off"),
        (3, False, "steady"),
    ]


def test_a_waiting_listener_is_woken_and_a_slow_one_skips_to_the_newest(evening):
    seen = evening.table.snapshot.version
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(evening.table.wait, seen, 60)
        evening.drop("1")
        assert waiting.result().version > seen
    evening.drop("6")
    assert evening.table.wait(seen).latest.outcome == "full"


def test_a_closed_table_takes_nothing(evening):
    evening.table.close()
    with pytest.raises(NotSaved):
        evening.tap(c.Pause)


def test_the_event_stays_small_whatever_the_sheets_say(evening):
    for number in range(6):
        evening.declare(evening.join(f"Player {number}", abilities="x" * 2000), "move", drive=3)
    for _ in range(3):
        evening.drop("1 2 3 4 5 6")
    assert len(evening.table.snapshot.model_dump_json()) < 12_000


def test_what_is_set_on_a_page_is_remembered(stored):
    stored.table.submit(c.Remember(key="outline", value=[[0.1, 0.2]]))
    stored.restart()
    assert (stored.table.remembered("outline"), stored.table.remembered("other")) == ([[0.1, 0.2]], None)


def test_a_start_a_long_silence_and_the_gm_each_begin_a_stretch_of_the_log(stored):
    stored.drop("1")
    stored.drop("1")
    stored.restart()
    stored.drop("1")
    stored.wait(5 * 3600)
    stored.drop("1")
    stored.tap(c.StartSession, name="The Mill")
    stored.drop("1")
    assert stored.table.snapshot.session.name == "The Mill"
    stored.tap(c.EndSession)
    assert not stored.table.snapshot.latest.open
    stored.drop("1")
    assert sessions(stored) == [1, 1, 2, 3, 4, 5]


def test_an_old_result_is_not_lit_after_a_start(stored):
    stored.drop("6 2")
    stored.restart()
    stored.table.submit(c.PressButton())
    assert (stored.table.snapshot.latest.outcome, stored.lit) == ("full", {"blue": "steady"})


@pytest.mark.parametrize("jump", [-40 * YEAR, 40 * YEAR])
def test_a_clock_that_jumps_by_years_lapses_reorders_and_splits_nothing(evening, kat, jump):
    evening.drop("1")
    evening.declare(kat, "strike")
    evening.date += jump
    evening.wait(1)
    assert evening.drop("2").investigator == "Kat"
    assert (evening.log, sessions(evening)) == (["1", "2"], [1, 1])


def test_an_offline_tower_takes_the_time_from_the_first_phone_and_redates_tonights_rolls(tmp_path):
    evening = Evening(tmp_path, synchronised=False)
    last_week = evening.drop("6")
    evening.restart()
    for _ in range(20):
        evening.drop("1")
    assert evening.table.snapshot.wants_time
    evening.tap(c.SetTime, now=1.9e9)
    evening.tap(c.SetTime, now=2e9)
    evening.drop("2")
    times = [roll.at for roll in reversed(evening.table.rolls(100))]
    assert times == pytest.approx([last_week.at, *(1.9e9 + 3 * n for n in range(-19, 2))], abs=0.01)
    assert not evening.table.snapshot.wants_time
    evening.table.close()


def test_a_synchronised_clock_ignores_phones(evening):
    evening.tap(c.SetTime, now=1.9e9)
    assert evening.drop("1").at == evening.date + evening.seconds


def test_a_failing_listener_costs_neither_the_roll_nor_the_other_listeners(evening, caplog):
    heard = []
    evening.table.on_snapshot(lambda snapshot: 1 / (snapshot.latest is None))
    evening.table.on_snapshot(heard.append)
    assert evening.drop("4") == heard[-1].latest
    assert "ZeroDivisionError" in caplog.text
