import json
import sys
import textwrap
from dataclasses import asdict

import click

from gilded_tower.commands import explaining, json_option
from gilded_tower.home import make_data_folder


@click.command()
@click.option(
    "--camera", metavar="auto|pi|usb:N|demo|FILE", help="The camera to try, if the tower is stopped."
)
@json_option
def command(camera: str | None, as_json: bool) -> None:
    """Check the camera, light, LEDs, button, disk and power.

    A running tower holds the camera and the pins, so it is asked. The exit status is 1 if anything fails.
    """
    from gilded_tower.checkup import ask_running_tower, try_everything
    from gilded_tower.settings import SettingsError, load_settings
    from web.keys import SecretsError

    folder = make_data_folder()
    with explaining(SettingsError, SecretsError):
        settings = load_settings(folder)
        findings = ask_running_tower(folder) or try_everything(
            folder,
            camera or settings.camera,
            settings.pins,
            None if as_json or not sys.stdin.isatty() else click.echo,
        )
    for finding in findings:
        mark = click.style("ok  ", fg="green") if finding.ok else click.style("FAIL", fg="red", bold=True)
        words = textwrap.wrap(
            f"{finding.subject}: {finding.text} {finding.remedy}", 74, break_long_words=False
        )
        click.echo(json.dumps(asdict(finding)) if as_json else f"{mark}  " + "\n      ".join(words))
    sys.exit(0 if all(finding.ok for finding in findings) else 1)
