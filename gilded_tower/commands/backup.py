from datetime import datetime
from pathlib import Path

import click

from gilded_tower.stored import stored_log


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
def command(file: Path) -> None:
    """Save the log, photos, lessons and settings as one file.

    Given a folder, or nothing, it names the file by the date. The tower may be running.
    """
    from table.review.backup import backup
    from table.storage.folder import move_durably

    if file.is_dir():
        file /= f"gilded-tower-backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip"
    if file.exists():
        raise click.ClickException(f"{file} already exists")
    if not file.parent.is_dir():
        raise click.ClickException(f"there is no folder {file.parent}")
    partial = file.with_name(f".{file.name}.partial")
    try:
        with stored_log() as folder, partial.open("wb") as written:
            written.writelines(backup(folder))
        move_durably(partial, file)
    finally:
        partial.unlink(missing_ok=True)
    click.echo(file)
