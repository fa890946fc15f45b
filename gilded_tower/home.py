"""Where the tower keeps its data."""

import os
from pathlib import Path

import click
import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("GILDED_TOWER_HOME")
    return (
        Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("gilded-tower", False)
    )


def make_data_folder() -> Path:
    folder = data_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(
            f"cannot create the data folder {folder}: {error.strerror}. Set GILDED_TOWER_HOME to another."
        ) from error
    return folder
