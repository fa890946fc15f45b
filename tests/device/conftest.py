import pytest

from device import board


@pytest.fixture
def on_a_pi(tmp_path, monkeypatch):
    model = tmp_path / "model"
    model.write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    monkeypatch.setattr(board, "MODEL_FILE", model)


@pytest.fixture
def off_a_pi(tmp_path, monkeypatch):
    monkeypatch.setattr(board, "MODEL_FILE", tmp_path / "no-model")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts shell scripts in place of the system's programs, none of which can then be reached."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def put(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return put
