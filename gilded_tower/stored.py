"""The log, for the commands that read it whether or not the tower is running."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import click

from gilded_tower.commands import explaining
from gilded_tower.home import make_data_folder

if TYPE_CHECKING:
    from table.storage.folder import Folder


@contextmanager
def stored_log() -> Iterator["Folder"]:
    """A log that is missing or from an older version is first brought up to date, as at a start."""
    from table.errors import Refused, StorageError
    from table.storage.database import SCHEMA_VERSION, check_version, connect, open_for_writing
    from table.storage.folder import Folder

    folder = Folder(make_data_folder())
    try:
        with explaining(Refused, StorageError):
            if not folder.database.exists():
                open_for_writing(folder.database).close()
            with closing(connect(folder.database)) as db:
                version = check_version(db)
            if version == 0:
                raise sqlite3.DatabaseError("the file is empty")
            if version < SCHEMA_VERSION:
                open_for_writing(folder.database).close()
            yield folder
    except sqlite3.Error as error:
        raise click.ClickException(f"{folder.database} cannot be read: {error}") from error
