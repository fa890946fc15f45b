import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from gilded_tower.cli import cli
from table import commands as c
from tests.table.evening import Evening


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def evening(home):
    evening = Evening(home)
    evening.on(evening.drop("3 6 g5"), c.NoteRoll, note="Déjà vu")
    yield evening
    evening.table.close()


def test_backup_then_restore_in_an_empty_folder_gives_an_identical_export(evening, tmp_path, monkeypatch):
    while_running = run("export", "--format", "csv").stdout_bytes
    assert "Déjà vu".encode() in while_running
    evening.table.close()
    file = run("backup", tmp_path).stdout.strip()
    monkeypatch.setenv("GILDED_TOWER_HOME", str(tmp_path / "elsewhere"))
    assert run("restore", file).stdout == "Restored. Rolls in the log: 1\n"
    assert run("export", "--format", "csv").stdout_bytes == while_running


def test_another_process_restores_while_the_tower_runs_and_can_undo_it(evening, tmp_path):
    run("backup", file := tmp_path / "sauvé.zip")
    evening.drop("1 1")
    restore = [sys.executable, "-c", "from gilded_tower.cli import main; main()", "restore", file]
    said = subprocess.run(restore, capture_output=True, text=True, check=True).stdout
    evening.wait(1)
    assert evening.table.snapshot.latest.note == "Déjà vu"
    run("restore", said.partition("To undo this, restore ")[2].strip())
    evening.wait(1)
    assert evening.log == ["3 6 g5", "1 1"]


def test_json_is_one_roll_a_line(evening):
    evening.drop("1 1")
    rolls = [json.loads(line) for line in run("export", "--format", "json").stdout.splitlines()]
    assert [(roll["id"], roll["outcome"]) for roll in rolls] == [(1, "full"), (2, "failure")]


def test_a_tower_that_has_never_run_exports_nothing():
    result = run("export", "--format", "json")
    assert (result.exit_code, result.stdout) == (0, "")


def test_corrected_rolls_go_into_a_new_folder_only(evening, tmp_path):
    evening.on(evening.roll(1), c.CorrectDie, die=evening.roll(1).dice[0].number, value=2)
    assert run("export", "--corrected", tmp_path / "misses").stdout.endswith(": 1\n")
    assert "is not empty" in run("export", "--corrected", tmp_path / "misses").stderr


def test_a_backup_never_overwrites_a_file(evening, tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine")
    assert "already exists" in run("backup", file).stderr
    assert file.read_text() == "mine"


def test_a_foreign_file_is_refused_in_one_line(evening, tmp_path):
    (file := tmp_path / "notes.zip").write_text("mine")
    result = run("restore", file)
    assert (result.exit_code, result.stderr.count("\n"), evening.log) == (1, 1, ["3 6 g5"])
    assert "not a Gilded Tower backup" in result.stderr


@pytest.mark.parametrize("content", [b"", b"garbage" * 1000], ids=["emptied", "garbled"])
def test_a_damaged_log_is_named_and_left_alone(home, tmp_path, content):
    home.mkdir()
    (log := home / "log.sqlite3").write_bytes(content)
    for result in (run("export"), run("backup", tmp_path)):
        assert (result.exit_code, result.stdout) == (1, "")
        assert "log.sqlite3 cannot be read" in result.stderr
    assert (log.read_bytes(), list(tmp_path.iterdir())) == (content, [home])
