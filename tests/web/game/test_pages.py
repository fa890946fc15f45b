import pytest


def test_play_asks_once_and_then_returns_to_the_same_investigator(rig, ids):
    phone = rig.client()
    assert phone.get("/play").location == "/play/pick"
    phone.get(f"/play/{ids['Odile']}")
    assert phone.get("/play?claim=7").location == f"/play/{ids['Odile']}?claim=7"


def test_a_gm_assigning_a_roll_is_always_asked_whose(rig, ids):
    phone = rig.client("gm")
    phone.get(f"/play/{ids['Odile']}")
    assert phone.get("/play?claim=7").location == "/play/pick?claim=7"


def test_a_player_cannot_open_a_hidden_roll_by_claiming_it(rig, ids, tell):
    tell("hide-next")
    page = f"/play/{ids['Kat']}?claim={rig.throw('6 6')}"
    assert [rig.client(role).get(page).status_code for role in ("player", "gm")] == [404, 200]


@pytest.mark.parametrize(
    "page", ["/play/{}", "/play/{}/sheet", "/play/{}/changes", "/play/pick", "/gm", "/gm/circle"]
)
def test_players_words_stay_text(rig, ids, tell, page):
    markup, me = "'\"><img src=x>", ids["Kat"]
    words = dict.fromkeys(("name", "pronouns", "abilities", "illumination_keys"), markup)
    scars = [{"harm": "body", "text": markup}]
    tell("edit-sheet", investigator_id=me, sheet={**words, "gear": [markup], "scars": scars})
    tell("edit-circle", name=markup, abilities=markup)
    tell("start-assignment", name=markup)
    tell("declare", investigator_id=me, action="move")
    html = rig.client("gm").get(page.format(me)).text
    assert "img src=x" in html
    assert "<img src=x" not in html


def test_older_changes_are_a_page_away(rig, ids, tell):
    for n in range(31):
        tell("edit-sheet", investigator_id=ids["Kat"], sheet={"pronouns": f"take {n}"})
    newest = rig.client("gm").get("/gm/changes").text
    older = (
        rig.client("gm").get("/gm/changes?before=" + newest.partition("?before=")[2].partition('"')[0]).text
    )
    assert ["joined the circle" in page for page in (newest, older)] == [False, True]
