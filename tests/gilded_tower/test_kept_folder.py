"""The program opens every file of a data folder that an earlier version wrote."""

import shutil
from contextlib import ExitStack
from dataclasses import replace

import pytest

from gilded_tower.settings import load_settings
from gilded_tower.tower import Tower
from tests.gilded_tower.program import objects, output
from tests.table.test_kept_folders import KEPT
from vision.pictures import to_jpeg
from vision.render.dice import draw_die
from vision.render.markings import plain_typeface
from vision.render.props import tray_floor
from vision.render.styles import BLUE, RED


@pytest.fixture(params=KEPT, ids=lambda path: path.name, autouse=True)
def _kept(request, home):
    shutil.copytree(request.param, home)


@pytest.fixture
def tower(home, pins):
    """Made but not started, so that nothing is sent to the folder's webhook."""
    with ExitStack() as closing:
        yield closing.push(Tower(home, load_settings(home).model_copy(update={"port": 0}), pins=pins))


def get(tower, path, role="gm"):
    with tower.app.test_client().get(path, headers={"Authorization": f"Bearer made-up-{role}-key"}) as answer:
        assert answer.status_code == 200, path
        return answer.json if answer.is_json else answer.text


def test_the_settings_and_keys_give_the_same_link():
    assert output("link", "--gm") == "http://127.0.0.1:9066/?key=made-up-gm-key\n"


def test_each_key_opens_what_it_did(tower):
    seen = [len(get(tower, "/api/rolls", role)["rolls"]) for role in ("view", "player", "gm")]
    assert seen == [7, 7, 8]
    assert (tower.secrets.has_gm, tower.secrets.webhooks) == (
        True,
        {"json": "https://example.invalid/made-up"},
    )


def test_the_moved_pin_and_the_trays_outline_are_in_use(tower, pins):
    assert (pins.pin(21).function, pins.pin(17).function) == ("output", "input")
    assert get(tower, "/api/camera")["outline"] == [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]


def test_the_lessons_are_there_with_their_owner(tower):
    zoe = tower.table.snapshot.investigators[0].id
    lessons = get(tower, "/api/teaching")["lessons"]
    assert [(each["look"], each["kind"] or each["value"], each["owner"]) for each in lessons] == [
        ("red", "gilded", None),
        ("blue", "standard", None),
        ("green", "gilded", zoe),
        ("blue", 6, None),
    ]


def test_a_taught_colour_and_a_taught_logo_are_still_recognised(tmp_path):
    picture = tray_floor(640, 480)
    draw_die(picture, 5, 200, 240, 56, 0.3, RED)
    draw_die(picture, 2, 400, 240, 56, 0.9, BLUE)
    draw_die(picture, 6, 300, 360, 56, 2, replace(BLUE, logo=(6, plain_typeface, "#")))
    (path := tmp_path / "throw.jpg").write_bytes(to_jpeg(picture))
    [reading] = objects("read", "--json", path)
    assert sorted((die["value"], die["kind"], die["sure"]) for die in reading["dice"]) == [
        (2, "standard", True),
        (5, "gilded", True),
        (6, "standard", True),
    ]


def test_the_review_pages_show_the_old_night(tower):
    for path, text in {
        "/history": "First night",
        "/rolls/1": "The door gave way.",
        "/sessions/1": "Zoë",
        "/fairness": "Too few rolls to tell",
    }.items():
        assert text in get(tower, path), path


def test_the_log_exports_and_its_automatic_copy_can_be_restored(home):
    assert [roll["assignment"] for roll in objects("export", "--format", "json")] == ["The Mill"] * 8
    assert "Rolls in the log: 0" in output("restore", home / "copies" / "000001.sqlite3")
