import random
from contextlib import suppress

import pytest

from rules.house import QUICKSTART, SCREEN
from rules.names import ACTIONS, DRIVES, HARMS
from table.errors import Refused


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


def test_the_pages_draw_whatever_happens_at_the_table(rig, ids, tell):
    pick = random.Random(6).choice
    phone, everyone = rig.client("gm"), list(ids.values())
    for _ in range(300):
        now = rig.table.gm_snapshot
        me, other = pick(everyone), pick(everyone)
        roll = {"roll_id": pick([line.id for line in now.recent[:3]] or [1])}
        waiting = {"declaration_id": pick([each.id for each in now.queue] or [1])}
        name, fields = pick(
            [
                ("declare", {"investigator_id": me, "action": pick(ACTIONS), "drive": pick((0, 1))}),
                ("call-roll", {"action": pick((None, *ACTIONS))}),
                ("assist", {**waiting, "helper_id": other, "drive": pick(DRIVES)}),
                ("claim-roll", {**roll, "investigator_id": me, "action": pick(ACTIONS)}),
                *(
                    (name, roll)
                    for name in ("resist", "accept-dice", "drop-again", "void-roll", "take-gilded")
                ),
                ("hide-next", {"hide": pick((True, False, False))}),
                ("take-mark", {"investigator_id": me, "harm": pick(HARMS)}),
                ("bring-to-safety", {"investigator_id": me}),
                ("spend-resource", {"investigator_id": me, "resource": pick(("refresh", "train"))}),
                ("set-rules", {"rules": pick((QUICKSTART, QUICKSTART, SCREEN))}),
                (pick(("start-session", "end-session")), {}),
                *[("throw", {})] * 4,
            ]
        )
        with suppress(Refused):
            if name == "throw":
                rig.throw(pick(("3", "2 g5", "6 2 g4", "1 4?", "1 2 3 4 5 6 r6")), pick(("", "", "", "2")))
            else:
                tell(name, **fields)
        assert [phone.get(page).status_code for page in (f"/play/{me}", "/gm")] == [200, 200], name


def test_a_roll_still_draws_after_its_helper_has_left(rig, ids, tell):
    declared = tell("declare", investigator_id=ids["Kat"], action="strike")
    tell("assist", declaration_id=declared.declaration_id, helper_id=ids["Odile"], drive="nerve")
    rig.throw("2 5")
    tell("remove-investigator", investigator_id=ids["Odile"])
    assert "Strike 1 + someone who left’s Nerve" in rig.client().get(f"/play/{ids['Kat']}").text
