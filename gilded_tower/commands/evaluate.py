import json
from pathlib import Path

import click

from gilded_tower.commands import explaining, json_option

MOST_TILES = 400


@click.command()
@json_option
@click.option(
    "--sheet",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The contact sheet of the misses, as JPEG.  [default: FOLDER's name, then -misses.jpg]",
)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(as_json: bool, sheet: Path | None, folder: Path) -> None:
    """Score the reader on a folder of labelled pictures."""
    from gilded_tower.readings import read_files
    from vision.evaluate import compare, figures
    from vision.frame import Pixels
    from vision.labels import LabelError, load_labels
    from vision.marking import contact_sheet
    from vision.pictures import to_jpeg

    with explaining(LabelError):
        pictures = {folder / picture.file: picture for picture in load_labels(folder)}
    sheet = sheet or Path(f"{folder.resolve().name}-misses.jpg")
    scored = []
    tiles: list[Pixels] = []
    try:
        for reading in read_files(list(pictures)):
            scored.append(compare(pictures[reading.path], reading.dice))
            misses = [match for match in scored[-1] if not match.right][: MOST_TILES - len(tiles)]
            tiles += [miss.picture(reading.pixels, reading.path.name) for miss in misses]
    finally:  # a bad file fails the command, but the others are still reported
        counts = figures(scored)
        if tiles:
            sheet.write_bytes(to_jpeg(contact_sheet(tiles)))
        if as_json:
            click.echo(json.dumps({**counts, "sheet": str(sheet) if tiles else None}))
        else:
            click.echo("\n".join(f"{name:8}{count:6}" for name, count in counts.items()))
            click.echo(f"The misses are in {sheet}" if tiles else "No misses")
