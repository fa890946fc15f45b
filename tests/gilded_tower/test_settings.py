from pathlib import Path

import pytest

from gilded_tower.settings import Settings, SettingsError, load_settings


def load(folder, content):
    (folder / "settings.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(folder)


def test_no_file_means_the_defaults(tmp_path):
    assert load_settings(tmp_path) == Settings()


def test_a_file_saved_by_notepad_is_read_and_unnamed_pins_keep_their_defaults(tmp_path):
    settings = load(tmp_path, '\ufeffport = 9000\r\ncamera = "usb:1"\r\n[pins]\r\nred = 21\r\n')
    assert (settings.port, settings.camera) == (9000, "usb:1")
    assert settings.pins == Settings().pins | {"red": 21}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("prot = 9000", "prot: no such setting"),
        ("port = 70000", "port: "),
        ("port = true", "port: "),
        ("port = 9000\ncamera = pi", "line 2"),
        ("[pins]\npurple = 4", "pins: purple is not one of"),
        ("[pins]\nred = 40", "pins: red = 40"),
        ('[pins]\nred = "x"', "pins.red: "),
        ("[pins]\nred = 21\namber = 21", "red and amber are both on GPIO 21"),
        ("port = 9000".encode("utf-16"), "UTF-8"),
        ("#" * 70_000, "larger than 64 kB"),
    ],
    ids=range(10),
)
def test_a_mistake_is_named(tmp_path, content, cause):
    with pytest.raises(SettingsError, match=cause):
        load(tmp_path, content)


def test_the_manual_shows_the_defaults(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    assert load(tmp_path, manual.split("```toml")[1].split("```")[0]) == Settings()
