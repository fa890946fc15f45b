import json
from dataclasses import asdict

import click

from gilded_tower.commands import explaining, json_option
from rules.dice import parse_die
from rules.errors import IllegalMove
from rules.house import PRESETS
from rules.judging import judge
from rules.wording import word


@click.command()
@json_option
@click.option("--zero", is_flag=True, help="A no-dice roll: two dice, and the lower counts.")
@click.option("--take-gilded", is_flag=True, help="Take the gilded die even where it lowers the outcome.")
@click.option("--rules", "preset", type=click.Choice(list(PRESETS)), default="quickstart", show_default=True)
@click.argument("dice", nargs=-1, required=True)
def command(as_json: bool, zero: bool, take_gilded: bool, preset: str, dice: tuple[str, ...]) -> None:
    """Judge typed dice, such as 3 6 g5 r2.

    A leading g marks a gilded die, and r a risk die.
    """
    rules = PRESETS[preset]
    with explaining(IllegalMove):
        result = judge([parse_die(die) for die in dice], rules, zero=zero, take_gilded=take_gilded)
    if as_json:
        click.echo(json.dumps(asdict(result)))
        return
    extras = ", one drive point back" * result.drive_back + ", with a consequence" * result.consequence
    click.echo(f"{word(result.outcome, rules)} on a {result.value}{extras}")
