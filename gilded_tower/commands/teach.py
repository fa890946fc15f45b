import math
from pathlib import Path
from typing import cast

import click

from gilded_tower.commands import complain, explaining
from gilded_tower.home import make_data_folder

IMAGE = click.Path(readable=False, path_type=Path)


@click.group(no_args_is_help=False)
def command() -> None:
    """Teach which dice are standard, gilded or risk, or a logo face."""


@click.command()
@click.argument("images", nargs=-1, required=True, type=IMAGE)
@click.pass_context
def teach_kind(context: click.Context, images: tuple[Path, ...]) -> None:
    """Every die in these pictures is of this kind."""
    from gilded_tower.readings import read_files
    from vision.die import Kind
    from vision.lessons import LessonBook, LessonError

    book, kind = LessonBook(make_data_folder()), cast(Kind, context.info_name)
    dice = []
    for reading in read_files(images):
        dice += reading.dice
        if not reading.dice:
            complain(f"{reading.path}: no dice were found")
    if not dice:
        context.exit(1)
    with explaining(LessonError):
        for look in book.teach_kind(kind, dice):
            click.echo(f"Lesson {look.id}: {look}")
    for warning in book.current().warnings():
        complain(warning)


for name in ("standard", "gilded", "risk"):
    command.add_command(teach_kind, name)


@command.command()
@click.argument("value", type=click.IntRange(1, 6))
@click.argument("image", type=IMAGE)
@click.option("--at", nargs=2, type=float, metavar="X Y", help="Which die, where the picture has several.")
def face(value: int, image: Path, at: tuple[float, float] | None) -> None:
    """The logo on this die's top face counts as VALUE."""
    from gilded_tower.readings import read_files
    from vision.lessons import LessonBook

    [reading] = read_files([image])
    dice = [die for die in reading.dice if at is None or math.dist(at, (die.x, die.y)) < die.size]
    if not dice:
        raise click.ClickException(f"{image}: no die was found{' there' if at else ''}")
    if at is None and len(dice) > 1:
        raise click.ClickException(f"{image} shows {len(dice)} dice; point to one with --at X Y")
    die = min(dice, key=lambda die: math.dist(at or (0, 0), (die.x, die.y)))
    if not die.portrait:
        raise click.ClickException(f"{image}: that face is no logo; it reads plainly as {die.value}")
    logo = LessonBook(make_data_folder()).teach_logo(value, die.portrait, die.look)
    click.echo(f"Lesson {logo.id}: {logo}")
