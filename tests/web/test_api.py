import json
import sqlite3
from contextlib import closing

import pytest

from rules.dice import parse_die
from table.commands import COMMANDS, CallRoll, CameraFault, CreateInvestigator
from tests.table.test_storage import read_only_database
from tests.web.fakes import tray_jpeg
from tests.web.rig import Rig

GILDED_FIVE = {"dice": [{"value": 5, "kind": "gilded"}]}


def test_a_typed_roll_is_on_disk_when_it_is_answered(rig):
    response = rig.client().post("/api/rolls", json=GILDED_FIVE)
    assert (response.status_code, response.json["outcome"]) == (201, "mixed")
    assert [(die["value"], die["kind"], die["sure"]) for die in response.json["dice"]] == [
        (5, "gilded", True)
    ]
    with closing(sqlite3.connect(rig.table.folder.database)) as database:
        assert database.execute("SELECT id FROM rolls").fetchall() == [(response.json["id"],)]


def test_a_repeated_request_logs_one_roll(rig):
    answers = [rig.client().post("/api/rolls", json=GILDED_FIVE | {"request_id": "a"}).json for _ in range(2)]
    assert answers[0] == answers[1]
    assert len(rig.table.rolls(10)) == 1


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "dice"),
        ({"dice": []}, "dice"),
        ({"dice": [{"value": 1}] * 7}, "dice"),
        ({"dice": [{"value": 7}]}, "dice.0.value"),
        ({"dice": [{"value": True}]}, "dice.0.value"),
        ({"dice": [{"value": 1, "kind": "golden"}]}, "dice.0.kind"),
        ({"dice": [{"value": 1, "gilded": True}]}, "dice.0.gilded"),
    ],
)
def test_a_bad_roll_names_its_cause_and_logs_nothing(rig, body, cause):
    response = rig.client().post("/api/rolls", json=body)
    assert response.status_code == 422
    assert response.json["error"].startswith(cause + ":")
    assert rig.table.rolls(10) == []


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe", b"[" * 100_000, b'{"dice": NaN}', b'"\\ud800"'], ids=len)
def test_broken_json_is_a_clear_refusal(rig, body):
    response = rig.client().post("/api/rolls", data=body, content_type="application/json")
    assert (response.status_code, list(response.json)) == (422, ["error"])


def test_a_body_saved_with_a_byte_order_mark_is_read(rig):
    body = json.dumps(GILDED_FIVE).encode("utf-8-sig")
    assert rig.client().post("/api/rolls", data=body, content_type="application/json").status_code == 201


def test_a_form_is_told_to_send_json(rig):
    response = rig.client().post("/api/rolls", data={"dice": "5"})
    assert response.status_code == 415
    assert "application/json" in response.json["error"]


def test_rolls_come_newest_first_a_page_at_a_time(rig):
    ids = [rig.throw(str(value)) for value in (1, 4, 6)]
    page = rig.client("view").get("/api/rolls?limit=2").json["rolls"]
    assert [(roll["id"], roll["outcome"]) for roll in page] == [(ids[2], "full"), (ids[1], "mixed")]
    rest = rig.client("view").get(f"/api/rolls?limit=500&before={ids[1]}").json["rolls"]
    assert [roll["id"] for roll in rest] == ids[:1]


@pytest.mark.parametrize("query", ["limit=0", "limit=501", "limit=many", "before=-1", f"before={2**70}"])
def test_a_bad_query_names_its_parameter(rig, query):
    response = rig.client().get(f"/api/rolls?{query}")
    assert response.status_code == 422
    assert response.json["error"].startswith(query.partition("=")[0])


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [("GET", "/api/none", 404), ("GET", f"/api/rolls/{2**70}", 404), ("PUT", "/api/rolls", 405)],
)
def test_routing_errors_are_json_too(rig, method, path, status):
    response = rig.client().open(path, method=method, headers={"Accept": "text/html"})
    assert (response.status_code, list(response.json)) == (status, ["error"])


def test_a_roll_that_cannot_be_saved_is_a_503(rig):
    with read_only_database(rig.table):
        response = rig.client().post("/api/rolls", json=GILDED_FIVE)
    assert response.status_code == 503
    assert "cannot be saved" in response.json["error"]
    assert rig.table.rolls(10) == []


def test_a_stale_tap_is_a_conflict(rig):
    seen = {"roll_id": rig.throw("3 5"), "revision": rig.table.snapshot.revision, "die": 0}
    first, second = (rig.client().post("/api/commands/correct-die", json=seen | {"value": v}) for v in (6, 1))
    assert (first.status_code, second.status_code) == (200, 409)
    assert rig.table.snapshot.latest.outcome == "full"


def test_the_cameras_own_commands_have_no_route(rig):
    routed = {rule.rule.removeprefix("/api/commands/") for rule in rig.app.url_map.iter_rules()}
    assert routed >= COMMANDS.keys()
    assert CameraFault.command_name() not in routed


def test_a_rolls_photo_is_served(rig):
    roll = rig.table.roll(rig.throw("3 5"))
    assert rig.client("view").get(f"/api/rolls/{roll.id}/photos/{roll.photo.throw_id}").data == tray_jpeg(2)


def test_only_the_demo_throws_and_it_says_so_on_every_page(rig, tmp_path):
    assert rig.client().post("/api/demo/throw").status_code == 404
    assert "Demo." not in rig.client().get("/").text
    throws = []
    with Rig(tmp_path / "demo", throw_demo=throws.append) as demo:
        assert demo.client().post("/api/demo/throw").status_code == 204
        pages = [
            demo.client("gm").get(page, headers={"Accept": "text/html"}) for page in ("/", "/setup", "/x")
        ]
        assert all("Demo." in page.text for page in [*pages, demo.client(None).get("/join")])
    assert throws == [None]


def test_the_demo_throws_the_dice_being_taught_and_then_the_armed_pool(home):
    throws = []
    with Rig(home, throw_demo=throws.append) as demo:
        sheet = {"name": "Kat", "ratings": {"move": 3}, "gilded": ["move"]}
        kat = demo.table.submit(CreateInvestigator(sheet=sheet)).investigator_id
        demo.table.submit(
            CallRoll(revision=demo.table.snapshot.revision, investigator_ids=[kat], action="move"), by="gm"
        )
        for kinds in (["gilded"], ["standard"], []):
            demo.teacher.teach(kinds, None)
            demo.client().post("/api/demo/throw")
    kinds = [sorted(parse_die(die).kind for die in dice.split()) for dice in throws]
    assert kinds == [["gilded"] * 3, ["standard"] * 3, ["gilded", "standard", "standard"]]


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([[0, 0], [1, 1], [1, 0], [0, 1]], "crosses itself"),
        ([[0, 0], [0.1, 0], [0.1, 0.1]], "too small"),
        ([[0, 0], [2, 0], [1, 1]], "less than or equal to 1"),
    ],
)
def test_an_outline_that_is_no_tray_is_refused(rig, corners, cause):
    assert cause in rig.client("gm").post("/api/camera/outline", json={"corners": corners}).json["error"]
    assert rig.camera.corners is None


def test_a_player_teaches_and_forgets_an_investigators_dice_but_not_the_tables(rig):
    kat = rig.table.submit(CreateInvestigator(sheet={"name": "Kat"})).investigator_id
    player = rig.client("player")
    assert player.post("/api/teaching", json={}).status_code == 403
    rig.client("gm").post("/api/teaching", json={})
    rig.teacher.throw("blue")
    assert player.post("/api/teaching", json={"owner": kat}).status_code == 204
    rig.teacher.throw("red")
    statuses = [player.post("/api/teaching/forget", json={"lesson": each}).status_code for each in "019"]
    assert statuses == [403, 204, 404]
    assert [lesson.look for lesson in rig.teacher.lessons()] == ["blue"]


def test_a_photo_is_read_and_not_logged(rig):
    answer = rig.client().post("/api/photo", data=tray_jpeg()).json
    assert ([die["value"] for die in answer["dice"]], answer["outcome"]) == ([6, 4, 2], "full")
    assert rig.table.rolls(10) == []
    assert rig.client().post("/api/photo", data=b"text").json == {"error": "That is not a picture."}


def test_a_computer_that_is_no_pi_keeps_its_wifi_and_power(rig):
    rig.machine.wifi = None
    gm = rig.client("gm")
    assert gm.post("/api/networks", json={"name": "Cafe"}).status_code == 409
    assert gm.post("/api/shutdown").status_code == 409
    assert not rig.machine.off
    assert "Shut down</button>" not in gm.get("/machine").text
