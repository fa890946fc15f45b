import json
import socket
import subprocess
import sys
from pathlib import Path

import cv2
import httpx
import pytest

from gilded_tower.cli import cli
from tests.gilded_tower.program import objects, output, refusal, run, running
from vision.render import styles
from vision.render.dice import draw_die
from vision.render.props import tray_floor


def picture(path, *dice):
    pixels = tray_floor(960, 720, (110, 115, 110), 1)
    for place, (value, style) in enumerate(dice):
        draw_die(pixels, value, 200 + 180 * place, 360, 80, 0.3, style)
    path.write_bytes(cv2.imencode(".jpg", pixels)[1].tobytes())
    return path


def faces(reading):
    return [(die["value"], die["kind"]) for die in sorted(reading["dice"], key=lambda die: die["x"])]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("3 6 g5", ("full", 6, False)),
        ("--take-gilded 3 6 g5", ("mixed", 5, True)),
        ("5 g4", ("mixed", 4, True)),
        ("--zero 6 2", ("failure", 2, False)),
        ("--rules screen 1 1", ("critical-failure", 1, False)),
    ],
)
def test_judge(words, expected):
    [result] = objects("judge", "--json", *words.split())
    assert (result["outcome"], result["value"], result["drive_back"]) == expected


def test_help_and_judge_import_nothing_heavy():
    script = (
        "import sys; from gilded_tower.cli import cli\n"
        "for words in (['--help'], ['judge', '3']): cli(words, standalone_mode=False)\n"
        "sys.exit(', '.join({'cv2', 'flask', 'numpy', 'pydantic'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


def test_every_command_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert [name for name in cli.list_commands(None) if f"| `{name}" not in manual] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("judge 7", "'7' is not a die"),
        ("judge 1 1 1 1 1 1 1", "six"),
        ("dance", "No such command"),
        ("read nowhere.jpg", "nowhere.jpg: No such file"),
        ("read notes.jpg", "notes.jpg: not a JPEG"),
        ("replay nowhere.mp4", "nowhere.mp4"),
        ("replay notes.jpg", "notes.jpg"),
        ("run --camera nowhere.mp4", "nowhere.mp4"),
        ("teach gilded notes.jpg", "notes.jpg: not a JPEG"),
        ("forget 3", "no lesson 3"),
        ("evaluate .", "labels.json: No such file"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    Path("notes.jpg").write_text("Bring snacks.")
    assert cause in refusal(*words.split())


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is already in use" in refusal(
            "run", "--camera", "demo", "--host", "127.0.0.1", "--port", port
        )


def test_a_data_folder_that_cannot_be_created_gets_one_line(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GILDED_TOWER_HOME", str(tmp_path / "file" / "home"))
    assert "cannot create the data folder" in refusal("run", "--camera", "demo")


def test_a_second_copy_is_refused_and_link_follows_the_first():
    with running("--camera", "none") as (address, key):
        assert "another" in refusal("run", "--camera", "none", "--host", "127.0.0.1", "--port", 0).lower()
        assert output("link").splitlines()[0] == f"{address}/?key={key}"
        assert key not in output("link", "--gm")


def test_rolls_outlive_a_restart_and_the_demo_keeps_its_own():
    def post_and_list(camera, value):
        with running("--camera", camera) as (address, key):
            options = {"headers": {"Authorization": f"Bearer {key}"}, "trust_env": False, "timeout": 60}
            assert httpx.post(f"{address}/api/rolls", json={"dice": [{"value": value}]}, **options).is_success
            return [roll["outcome"] for roll in httpx.get(f"{address}/api/rolls", **options).json()["rolls"]]

    assert post_and_list("none", 6) == ["full"]
    assert post_and_list("demo", 1) == ["failure"]
    assert post_and_list("none", 4) == ["mixed", "full"]


def test_one_bad_file_does_not_stop_the_others(tmp_path):
    good = picture(tmp_path / "dés.jpg", (3, styles.IVORY), (5, styles.GOLD))
    done = run("read", "--json", "--draw", tmp_path / "marked", tmp_path / "nowhere.jpg", good, good)
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert faces(first) == faces(second) == [(3, "standard"), (5, "gilded")]
    assert (first["file"], first["outcome"]) == (str(good), "mixed")
    assert {path.name for path in (tmp_path / "marked").iterdir()} == {"dés-read.jpg", "dés-read-2.jpg"}


def test_a_look_is_taught_listed_and_forgotten(tmp_path):
    throw = picture(tmp_path / "throw.jpg", (2, styles.BLUE), (4, styles.IVORY))
    output("teach", "gilded", picture(tmp_path / "blue.jpg", (6, styles.BLUE), (1, styles.BLUE)))
    assert faces(*objects("read", "--json", throw)) == [(2, "gilded"), (4, "standard")]
    assert output("lessons") == "1: blue dice are gilded\n"
    output("forget", 1)
    assert faces(*objects("read", "--json", throw)) == [(2, "standard"), (4, "standard")]


def test_evaluate_counts_a_miss_and_draws_it(tmp_path):
    picture(tmp_path / "a.jpg", (2, styles.RED), (4, styles.IVORY))
    dice = [{"box": [160, 320, 80, 80], "value": 2}, {"box": [340, 320, 80, 80], "value": 5}]
    (tmp_path / "labels.json").write_text(json.dumps({"images": [{"file": "a.jpg", "dice": dice}]}))
    [figures] = objects("evaluate", "--json", "--sheet", tmp_path / "misses.jpg", tmp_path)
    assert (figures["dice"], figures["right"], figures["silent"]) == (2, 1, 1)
    assert cv2.imread(str(tmp_path / "misses.jpg")).shape[1] == 160
