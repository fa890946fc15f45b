from pathlib import Path

import click

from gilded_tower.commands import explaining
from gilded_tower.home import make_data_folder


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Replace the log with a backup's, keeping the present one.

    FILE may also be a copy that the tower kept in its data folder. The tower may be running.
    """
    from table.errors import Refused
    from table.review import restore
    from table.storage.folder import Folder

    with file.open("rb") as backup, explaining(Refused):
        folder = Folder(make_data_folder())
        kept = [copy.name for copy in restore.kept_copies(folder) if file.samefile(folder.root / copy.name)]
        restored = restore.from_kept_copy(folder, kept[0]) if kept else restore.from_backup(folder, backup)
    click.echo(f"Restored. Rolls in the log: {restored.rolls:,}")
    if restored.kept:
        click.echo(f"To undo this, restore {folder.root / restored.kept}")
