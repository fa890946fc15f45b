from types import SimpleNamespace

import pytest

from web.door import MOST_WAITING, PATIENCE_SECONDS, Door
from web.keys import Role, Secrets


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def door(tmp_path, clock):
    return Door(Secrets(tmp_path), lambda: clock.now)


def test_the_first_phone_becomes_the_gm_and_the_next_a_player(rig):
    for role in ("gm", "player"):
        phone = rig.client(None)
        ticket = phone.post("/api/join", json={}).json["ticket"]
        assert phone.get("/api/me").status_code == 401
        rig.door.admit()
        assert phone.post("/api/join", json={"ticket": ticket}).json["standing"] == "admitted"
        assert phone.get("/api/me").json == {"role": role}


def test_once_the_gm_link_has_been_opened_the_button_admits_players(rig):
    rig.client(None).get(rig.secrets.link("", Role.GM))
    rig.door.knock("")
    assert rig.door.admit() is Role.PLAYER
    assert Secrets(rig.table.folder.root).has_gm


def test_two_quick_holds_do_not_make_two_gms(door):
    door.knock("")
    assert door.admit() is Role.GM
    door.knock("")
    assert door.admit() is Role.PLAYER


def test_with_several_waiting_none_gets_in_and_all_are_told(door):
    tickets = [door.knock("")[0] for _ in range(2)]
    assert door.admit() is None
    assert [door.knock(ticket)[1:] for ticket in tickets] == [("crowded", None)] * 2


def test_a_hold_is_not_saved_for_a_phone_that_comes_later(door):
    assert door.admit() is None
    assert door.knock("")[1:] == ("waiting", None)


def test_a_phone_that_left_no_longer_counts(door, clock):
    door.knock("")
    clock.now += PATIENCE_SECONDS + 1
    ticket = door.knock("")[0]
    door.admit()
    assert door.knock(ticket)[1] == "admitted"
    assert door.knock(ticket)[1:] == ("waiting", None), "a ticket works once"


def test_the_waiting_list_is_bounded(door):
    assert len({door.knock("")[0] for _ in range(500)} - {""}) == MOST_WAITING
