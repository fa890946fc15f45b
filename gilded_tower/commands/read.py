import json
from itertools import count
from pathlib import Path

import click

from gilded_tower.commands import json_option


@click.command()
@json_option
@click.option(
    "--draw",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Save marked-up pictures here.",
)
@click.argument("images", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
def command(as_json: bool, draw: Path | None, images: tuple[Path, ...]) -> None:
    """Read the dice in pictures."""
    from gilded_tower.printing import die_json, roll_line
    from gilded_tower.readings import read_files
    from vision.marking import marked
    from vision.pictures import to_jpeg

    if draw:
        draw.mkdir(parents=True, exist_ok=True)
    for reading in read_files(images):
        dice = [die_json(die) for die in reading.dice]
        if as_json:
            facts = {"file": str(reading.path), "dice": dice, "outcome": reading.outcome}
            click.echo(json.dumps({**facts, "ms": round(reading.ms, 2)}))
        else:
            click.echo(f"{click.format_filename(reading.path)}: {roll_line(reading.dice, reading.outcome)}")
        if draw:
            _unused_name(draw, reading.path.stem).write_bytes(to_jpeg(marked(reading.pixels, reading.dice)))


def _unused_name(folder: Path, stem: str) -> Path:
    names = (folder / f"{stem}-read{f'-{number}' if number > 1 else ''}.jpg" for number in count(1))
    return next(name for name in names if not name.exists())
