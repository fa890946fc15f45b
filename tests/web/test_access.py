import logging

import pytest

from table import commands as c
from tests.web.rig import Rig
from tests.web.routes import read, routes_of
from web.keys import Role
from web.live import _PARTS

PAUSE = "/api/commands/pause"


def everything_read_by(rig, role, roll_id=1, investigator="1"):
    """By path, every page, answer and live part that this role is served, but the fixed OpenAPI text."""
    paths = [route.path for route in routes_of(rig.app, roll_id, investigator) if route.method == "GET"]
    paths += [f"/live?part={name}:{subject}" for name in _PARTS for subject in ("", roll_id, investigator)]
    answers = {path: read(rig.client(role), path) for path in paths if path != "/api/openapi.json"}
    assert [path for path, (status, _) in answers.items() if status >= 500] == []
    return {path: body for path, (_, body) in answers.items()}


def test_only_the_join_page_is_open(rig):
    assert {route.rule for route in routes_of(rig.app) if route.least_role is None} == {"/join", "/api/join"}


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer "}])
def test_every_route_refuses_a_missing_or_wrong_key(rig, headers):
    for route in routes_of(rig.app):
        if route.least_role:
            response = rig.client(None).open(route.path, method=route.method, headers=headers)
            assert (response.status_code, list(response.json)) == (401, ["error"]), route


def test_every_route_refuses_too_low_a_role(rig):
    pairs = [(route, role) for route in routes_of(rig.app) for role in Role if role < (route.least_role or 0)]
    assert len(pairs) > 80
    for route, role in pairs:
        response = rig.client(role.word).open(route.path, method=route.method)
        assert (response.status_code, list(response.json)) == (403, ["error"]), route


def test_the_view_key_can_change_nothing(rig):
    assert [
        route for route in routes_of(rig.app) if route.method != "GET" and route.least_role is Role.VIEW
    ] == []


def test_the_camera_the_machine_and_deletion_are_the_gms(rig):
    guarded = ("/setup", "/machine", "/card", "/api/camera", "/api/networks", "/api/shutdown", "/api/keys")
    routes = [
        route for route in routes_of(rig.app) if route.rule.startswith(guarded) or "delete" in route.rule
    ]
    assert {route.least_role for route in routes} == {Role.GM}


def test_a_live_part_refuses_too_low_a_role(rig):
    assert read(rig.client("player"), "/live?part=advice:")[0] == 403


def test_a_route_that_declares_no_role_is_refused_even_to_the_gm(rig):
    rig.app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    assert rig.client("gm").get("/forgotten").status_code == 403


def test_a_link_moves_its_key_out_of_the_address(rig):
    phone = rig.client(None)
    response = phone.get(f"/more?a=1&key={rig.secrets.key(Role.PLAYER)}")
    assert response.location == "/more?a=1"
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert response.headers["Referrer-Policy"] == "same-origin"
    assert phone.get("/api/me").json == {"role": "player"}


def test_a_gm_who_scans_the_players_code_or_an_old_one_stays_the_gm(rig):
    phone = rig.client(None)
    for key in (rig.secrets.key(Role.GM), rig.secrets.key(Role.PLAYER), "old"):
        phone.get(f"/?key={key}")
    assert phone.get("/api/me").json == {"role": "gm"}


def test_an_old_link_says_that_it_no_longer_works(rig):
    assert "no longer works" in rig.client(None).get("/?key=old", follow_redirects=True).text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Referer": "http://elsewhere.test/page"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_no_request_from_another_site_changes_anything(rig, headers):
    phone = rig.client(None)
    phone.get(rig.secrets.link("", Role.GM))
    for route in routes_of(rig.app):
        if route.method != "GET":
            assert phone.open(route.path, method=route.method, json={}, headers=headers).status_code == 403
    assert not rig.table.snapshot.paused
    assert phone.post(PAUSE, json={}, headers={"Origin": "http://localhost"}).status_code == 200


def test_nonsense_in_a_pages_address_is_never_a_server_error(rig):
    rig.throw("3 5")
    names = ("claim", "before", "session", "investigator", "action", "outcome", "limit", "part", "stale")
    for junk in ("²", "9" * 5000, "%0d%0a%00"):
        query = "&".join(f"{name}={junk}" for name in names)
        paths = [route.path for route in routes_of(rig.app, 10**14, junk) if route.method == "GET"]
        for path in [
            *(f"{path}?{query}" for path in paths),
            *(f"/live?part={name}:{junk}" for name in _PARTS),
        ]:
            assert read(rig.client("gm"), path)[0] < 500, path[:80]


def test_reading_changes_nothing(rig):
    roll_id = rig.throw("3 5")
    before = rig.table.snapshot.revision
    everything_read_by(rig, "gm", roll_id)
    assert rig.table.snapshot.revision == before


@pytest.mark.parametrize(("role", "unseen"), [(None, Role), ("view", Role), ("player", [Role.GM])])
def test_higher_keys_and_webhook_addresses_reach_no_page_or_log(rig, caplog, role, unseen):
    caplog.set_level(logging.DEBUG)
    rig.secrets.set_webhook("json", "http://127.0.0.1/very-secret")
    served = b"".join(everything_read_by(rig, role, rig.throw("3 5")).values()) + caplog.text.encode()
    for secret in [*map(rig.secrets.key, unseen), "very-secret", rig.machine.hotspot().password]:
        assert secret.encode() not in served


def test_no_route_tells_one_hidden_roll_from_another(tmp_path):
    """Two towers differ only in a hidden roll's dice and note, so whatever else differs has leaked."""
    sheet = {"name": "Kat", "ratings": {"move": 2}, "gilded": ["move"], "drives": {"nerve": {"maximum": 3}}}

    def served(dice):
        with Rig(tmp_path / dice, wall=lambda: 1.8e9, monotonic=lambda: 0.0) as rig:
            rig.throw("2 4")
            kat = rig.table.submit(c.CreateInvestigator(sheet=sheet)).investigator_id
            revision = rig.table.submit(c.HideNext()).revision
            rig.table.submit(c.Declare(investigator_id=kat, action="move", drive=1, revision=revision))
            roll_id = rig.throw(dice)
            rig.table.submit(c.NoteRoll(roll_id=roll_id, note=dice), by="gm")
            return {
                (role, path.replace(kat, "kat")): page.replace(kat.encode(), b"kat")
                for role in ("view", "player", "gm")
                for path, page in everything_read_by(rig, role, roll_id, kat).items()
                if path != "/links"  # differs by its keys
            }

    # The first wins a drive point back, and the second could be resisted.
    one, other = served("6 6 g6"), served("3 2 g1")
    differing = {request for request in one if one[request] != other[request]}
    assert ("gm", "/") in differing
    assert {(role, path) for role, path in differing if role != "gm"} == set()


def test_a_player_cannot_learn_a_hidden_roll_by_acting_on_it(rig):
    rig.table.submit(c.HideNext())
    typed = rig.client("player").post("/api/rolls", json={"dice": [{"value": 6}]})
    assert (typed.status_code, typed.json["outcome"], typed.json["dice"]) == (201, None, [])
    body = {"roll_id": typed.json["id"], "revision": rig.table.snapshot.revision}
    for command in ("void-roll", "take-gilded", "set-no-dice"):
        assert rig.client("player").post(f"/api/commands/{command}", json=body).status_code in {403, 404}


def test_names_and_notes_stay_text_on_every_page(rig):
    markup = "<i x='\"'>{{7*7}}"
    investigator = rig.table.submit(
        c.CreateInvestigator(sheet={"name": markup, "style": markup})
    ).investigator_id
    roll_id = rig.throw("3 5")
    now = {"revision": rig.table.snapshot.revision, "investigator_id": investigator}
    rig.table.submit(c.ClaimRoll(roll_id=roll_id, action="move", **now))
    rig.table.submit(c.NoteRoll(roll_id=roll_id, note=markup))
    rig.table.submit(c.CameraFault(message=markup))
    rig.machine.wifi[markup] = ""
    pages = everything_read_by(rig, "gm", roll_id, investigator)
    assert b"&lt;i x=" in pages["/"]
    assert [path for path, page in pages.items() if not path.startswith("/api/") and b"<i x=" in page] == []


def test_pages_may_load_nothing_from_elsewhere(rig):
    policy = rig.client("view").get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "script-src" not in policy
    assert "frame-ancestors 'none'" in policy
