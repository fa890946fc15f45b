"""One module for each subcommand. They import heavy libraries only when run, so `--help` stays quick."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def complain(message: object) -> None:
    click.echo(f"gilded-tower: {' '.join(str(message).split())}", err=True)


@contextmanager
def explaining(*errors: type[Exception]) -> Iterator[None]:
    """End the command with one line, and no traceback, on errors whose message is written for the user."""
    try:
        yield
    except errors as error:
        raise click.ClickException(str(error)) from error


def print_qr(link: str) -> None:
    import segno

    drawing = io.StringIO()
    segno.make(link, error="l").terminal(drawing, compact=True, border=2)
    click.echo(drawing.getvalue())
