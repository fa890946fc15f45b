import sys

import click

from gilded_tower.commands import explaining, print_qr
from gilded_tower.home import make_data_folder


@click.command()
@click.option("--gm", is_flag=True, help="The GM's link, which also opens set-up, deletion and backups.")
@click.option("--view", is_flag=True, help="The view-only link, for a TV or a stream.")
def command(gm: bool, view: bool) -> None:
    """Print the players' join link and its QR code."""
    from gilded_tower.address import address_of, announced_address
    from gilded_tower.settings import SettingsError, load_settings
    from web.keys import Role, Secrets, SecretsError

    if gm and view:
        raise click.UsageError("give --gm or --view, not both")
    folder = make_data_folder()
    with explaining(SettingsError, SecretsError):
        settings, secrets = load_settings(folder), Secrets(folder)
    address = announced_address(folder) or address_of(settings.host, settings.port)
    link = secrets.link(address, Role.GM if gm else Role.VIEW if view else Role.PLAYER)
    click.echo(link)
    if sys.stdout.isatty():
        print_qr(link)
