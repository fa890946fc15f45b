import ctypes.util
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from hardware import manual
from hardware.__main__ import main

needs_opengl = pytest.mark.skipif(
    sys.platform == "linux" and not ctypes.util.find_library("EGL"),
    reason="rendering needs OpenGL: apt install libegl1 libgl1-mesa-dri",
)


def hardware(*arguments):
    """In a process of its own, because MuJoCo chooses how to render as it is imported."""
    command = [sys.executable, "-m", "hardware", *map(str, arguments)]
    return subprocess.run(command, cwd=manual.ROOT, capture_output=True, encoding="utf-8")


@needs_opengl
def test_one_command_writes_every_file_and_picture_of_a_changed_tower(tmp_path):
    result = hardware("--set", "clearance", 0.4, "build", "--out", tmp_path)
    assert result.returncode == 0, result.stderr
    for made, kept in (
        ("stl", manual.DOWNLOADS / "stl"),
        ("3mf", manual.DOWNLOADS / "3mf"),
        ("pictures", manual.PICTURES),
    ):
        assert {path.name for path in (tmp_path / made).iterdir()} == {path.name for path in kept.iterdir()}
    assert (tmp_path / "stl/shaft.stl").read_bytes() != (manual.DOWNLOADS / "stl/shaft.stl").read_bytes()
    with Image.open(tmp_path / "pictures/tower.jpg") as picture:
        assert picture.entropy() > 5


@needs_opengl
def test_the_real_reader_reads_simulated_throws_from_every_camera():
    result = hardware("read", "--dice", 6)
    head, _, *rows = ([cell.strip() for cell in line.split("|")] for line in result.stdout.splitlines())
    scores = [dict(zip(head, row, strict=True)) for row in rows]
    assert [(score["Right"], score["Silent"], score["Wrong kind"]) for score in scores] == [
        ("6", "0", "0")
    ] * 3


def test_a_design_that_fails_a_check_is_not_written(tmp_path):
    result = CliRunner().invoke(main, ["--set", "tray_depth", "110", "build", "--out", str(tmp_path)])
    assert result.exit_code == 1
    assert "Longest side, base" in result.stderr
    assert not (tmp_path / "stl").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--set pilot 0.9 build", "give --out FOLDER"),
        ("--set tray_width nan check", "tray_width must be from 50 to 450"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 1
    assert cause in result.stderr
