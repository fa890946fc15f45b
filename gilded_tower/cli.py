"""The `gilded-tower` command."""

import importlib
import pkgutil
import sys

import click

from gilded_tower import commands


class Subcommands(click.Group):
    """Finds each subcommand in its module of `gilded_tower.commands`, and imports only the one asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=Subcommands, invoke_without_command=True)
@click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="Cap OpenCV's threads.")
@click.version_option(package_name="gilded-tower")
@click.pass_context
def cli(context: click.Context, threads: int | None) -> None:
    """A dice tower that reads, judges, shows and logs real d6 rolls."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())
    elif threads:
        import cv2

        cv2.setNumThreads(threads)


def main() -> None:
    try:
        sys.exit(cli(standalone_mode=False, prog_name="gilded-tower"))
    except click.ClickException as error:
        commands.complain(error.format_message())
        sys.exit(error.exit_code)
    except OSError as error:
        commands.complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(1)
    except click.Abort:
        sys.exit(130)
