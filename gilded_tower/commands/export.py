from pathlib import Path
from typing import Literal

import click

from gilded_tower.stored import stored_log


@click.command()
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "json"]),
    help="`json` is one object a line.  [default: csv]",
)
@click.option(
    "--corrected",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Instead, write the photos of corrected rolls there, labelled for `evaluate`.",
)
def command(form: Literal["csv", "json"] | None, corrected: Path | None) -> None:
    """Print the whole log, hidden and void rolls included."""
    from table.review import corrections, export

    if corrected and form:
        raise click.UsageError("--corrected writes a folder, and takes no --format")
    if corrected and corrected.exists() and any(corrected.iterdir()):
        raise click.ClickException(f"{corrected} is not empty")
    with stored_log() as folder:
        if corrected:
            click.echo(
                f"Photos of corrected rolls in {corrected}: {corrections.write_folder(folder, corrected)}"
            )
            return
        for block in export.export(folder, form or "csv", gm=True):
            click.echo(block, nl=False)
