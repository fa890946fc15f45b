import json
from dataclasses import asdict

import click

from gilded_tower.commands import explaining, json_option
from gilded_tower.home import data_folder


@click.command()
@json_option
def command(as_json: bool) -> None:
    """List the looks and logo faces that have been taught."""
    from vision.lessons import LessonBook, LessonError

    with explaining(LessonError):
        taught = LessonBook(data_folder()).current().listed()
    for lesson in taught:
        facts = {key: value for key, value in asdict(lesson).items() if key not in ("colours", "portrait")}
        whose = " on one investigator's rolls" if facts.get("owner") else ""
        click.echo(json.dumps(facts) if as_json else f"{lesson.id}: {lesson}{whose}")
    if not taught and not as_json:
        click.echo("Nothing has been taught: gold, yellow and amber dice are gilded, and the rest standard.")
