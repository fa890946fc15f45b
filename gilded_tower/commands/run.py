import logging
import signal

import click

from gilded_tower.commands import explaining, print_qr
from gilded_tower.home import make_data_folder


@click.command()
@click.option("--camera", metavar="auto|pi|usb:N|demo|none|FILE", help="What to watch.  [default: auto]")
@click.option("--host", help="The address to listen on.  [default: all]")
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes any free one.  [default: 8066]")
def command(camera: str | None, host: str | None, port: int | None) -> None:
    """Run the tower. Options outrank the settings file."""
    from device import systemd
    from device.cameras.camera import CameraError
    from device.cameras.choose import WEBCAM_HINT
    from gilded_tower.settings import SettingsError, load_settings
    from gilded_tower.tower import Tower
    from table.errors import StorageError
    from vision.lessons import LessonError
    from web.keys import Role, SecretsError
    from web.server import CannotListen

    logging.basicConfig(format="gilded-tower: %(message)s")
    folder = make_data_folder()
    options = {"camera": camera, "host": host, "port": port}
    with explaining(CameraError, CannotListen, LessonError, SecretsError, SettingsError, StorageError):
        given = {name: value for name, value in options.items() if value not in (None, "")}
        tower = Tower(folder, load_settings(folder).model_copy(update=given))
    with tower:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: tower.stop())
        if systemd.is_service():
            systemd.ready()
        else:
            print_qr(tower.link(Role.PLAYER))
            for title, role in (("Players", Role.PLAYER), ("GM", Role.GM), ("View only", Role.VIEW)):
                click.echo(f"{title + ':':11}{tower.link(role)}")
            if tower.demo:
                click.echo(f"\n{WEBCAM_HINT}")
        tower.wait()
