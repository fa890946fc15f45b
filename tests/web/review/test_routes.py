import io
import re
import zipfile

import pytest

from table import commands as c
from tests.table.review.receiver import TOKEN
from tests.web.rig import Rig


def words(response):
    assert response.status_code == 200, response.text
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def content(response):
    """Without the revision, which every change moves on."""
    assert response.status_code == 200
    return re.sub(r"(?s)^.*<main", "", response.text)


def test_a_rolls_page_tells_its_whole_story(rig, night):
    page = rig.client("view").get("/rolls/1")
    for told in (
        "Rating 2, gilded",
        "Drive 1 Nerve",
        "Stakes High",
        "Resisted with Nerve",
        "white, rerolled",
    ):
        assert told in words(page)
    assert "white, corrected, reroll 1" in words(page)
    assert "corrected to a standard 6" in words(page)
    assert len(set(re.findall(r"/api/rolls/1/photos/\d+", page.text))) == 2


def test_a_gold_die_that_its_pool_counts_as_standard_is_not_called_corrected(rig):
    kat = rig.table.submit(c.CreateInvestigator(sheet={"name": "Kat", "ratings": {"move": 2}}))
    roll_id = rig.throw("2 g5")
    claim = {"roll_id": roll_id, "investigator_id": kat.investigator_id, "action": "move"}
    rig.table.submit(c.ClaimRoll(revision=rig.table.snapshot.revision, **claim))
    assert [die.kind for die in rig.table.roll(roll_id).dice] == ["standard", "standard"]
    assert "corrected" not in words(rig.client().get(f"/rolls/{roll_id}"))


def test_a_rolls_page_says_when_its_photo_has_made_room(rig, night):
    for photo in rig.table.folder.photos.iterdir():
        photo.unlink()
    page = rig.client().get("/rolls/1")
    assert "2 photos of this roll made way" in words(page)
    assert "/photos/" not in page.text


def test_names_and_notes_stay_text(rig, night):
    gm = rig.client("gm")
    gm.post("/api/die-tests", json={"name": "<s>Red</s>"})
    pages = ["/history", "/sessions", "/rolls/1", f"/sessions/{night}", f"/api/sessions/{night}/recap"]
    for path in [*pages, f"/sessions/{night}/goodnight", "/fairness/one-die", "/tv"]:
        html = gm.get(path).text
        assert "&lt;" in html, path
        assert not re.search("<b>Drowned|<i>Ashby|<u>carriage|<s>Red", html), path


def test_a_hidden_roll_moves_nothing_that_is_shared(rig, night, tap):
    shared = [f"/sessions/{night}", f"/api/sessions/{night}/recap", "/sessions", "/fairness"]
    private = ["/history", "/history?outcome=critical", "/rolls/2", "/api/export", "/api/export?format=json"]
    asked = [("gm", path) for path in shared] + [("player", path) for path in shared + private]
    before = {(role, path): content(rig.client(role).get(path)) for role, path in asked}
    tap(c.HideNext)
    hidden = rig.throw("6 6 g6")
    for role, path in asked:
        assert words(rig.client(role).get(path)).count("Critical") == before[role, path].count("Critical"), (
            path
        )
        if path != "/rolls/2":  # whose choices closed with the next roll
            assert content(rig.client(role).get(path)) == before[role, path], (role, path)
    assert rig.client("player").get(f"/rolls/{hidden}").status_code == 404
    assert "Critical success" in words(rig.client("gm").get(f"/rolls/{hidden}"))
    for screen in ("/tv", "/overlay"):
        assert "Critical" not in words(rig.client("gm").get(screen))
    tap(c.RevealRoll, roll_id=hidden)
    assert "Critical" in words(rig.client("view").get("/overlay"))


def test_every_page_stands_on_an_empty_log(rig):
    gm = rig.client("gm")
    assert "Nothing has been rolled yet" in words(gm.get("/history?action=&outcome=&investigator="))
    assert "Too few rolls to tell" in words(gm.get("/fairness"))
    for path in (
        "/sessions",
        "/fairness/one-die",
        "/data",
        "/data?restored=x",
        "/webhooks",
        "/tv",
        "/overlay",
    ):
        assert gm.get(path).status_code == 200
    assert [gm.get(path).status_code for path in ("/recap", "/sessions/1", "/history?session=9")] == [404] * 3


def test_a_recap_stands_when_every_roll_is_void(rig, tap):
    tap(c.VoidRoll, roll_id=rig.throw("4"))
    assert "No roll has counted" in words(rig.client().get("/sessions/1"))


@pytest.mark.parametrize(
    "query", ["outcome=win", "before=x", f"session={10**30}", "investigator=" + "x" * 65]
)
def test_a_bad_filter_is_named(rig, query):
    answer = rig.client().get(f"/history?{query}")
    assert (answer.status_code, answer.json["error"].split(":")[0]) == (422, query.split("=")[0])


def test_a_die_test_has_one_of_the_lengths_on_offer(rig):
    assert rig.client().post("/api/die-tests", json={"throws": 7}).status_code == 422


def test_a_backup_from_the_page_restores_on_another_tower(rig, night, tmp_path):
    backup = rig.client("gm").get("/api/backup").data
    with zipfile.ZipFile(io.BytesIO(backup)) as archive:
        assert "secrets.json" not in archive.namelist()
    with Rig(tmp_path / "other") as other:
        gm, key = other.client("gm"), other.headers("gm")
        refused = gm.post("/api/restore", data=backup[:-1], content_type="application/octet-stream")
        assert (refused.status_code, other.table.snapshot.investigators) == (422, ())
        assert (
            gm.post("/api/restore", data=backup, content_type="application/octet-stream").json["rolls"] == 2
        )
        assert gm.get("/api/export").data == rig.client("gm").get("/api/export").data
        assert other.table.snapshot.investigators == rig.table.snapshot.investigators
        assert other.headers("gm") == key


def test_the_photo_budget_is_shown_and_applied_at_once(rig, night):
    gm = rig.client("gm")
    for photo in rig.table.folder.photos.iterdir():
        with photo.open("r+b") as file:
            file.truncate(20_000_000)
    assert "3 photos 60.0 MB of 1.0 GB" in words(gm.get("/data"))
    assert gm.post("/api/photo-budget", json={"megabytes": 50}).status_code == 204
    assert "2 photos 40.0 MB of 50.0 MB" in words(gm.get("/data"))


def test_a_webhooks_address_is_tested_and_never_shown_again(rig, receiver):
    gm = rig.client("gm")
    assert gm.post("/api/webhooks/discord/test").status_code == 404
    assert gm.post("/api/webhooks/discord", json={"address": f" {receiver.discord}\n"}).status_code == 204
    assert gm.post("/api/webhooks/discord/test").status_code == 204
    assert "connected" in receiver.requests[0].json["embeds"][0]["description"]
    receiver.answers = [(404, {}, {})]
    refused = gm.post("/api/webhooks/discord/test")
    assert "Was the webhook deleted?" in refused.json["error"]
    assert TOKEN not in refused.text + gm.get("/webhooks").text
    assert gm.post("/api/webhooks/discord/remove").status_code == 204
    assert not rig.secrets.webhooks


def test_the_demo_does_not_use_the_real_games_webhooks(home, receiver):
    with Rig(home) as real:
        real.client("gm").post("/api/webhooks/json", json={"address": receiver.url})
    with Rig(home, throw_demo=lambda _: None) as demo:
        assert demo.client("gm").post("/api/webhooks/json/test").status_code == 404
