"""Runs every benchmark, or those named, and prints one table."""

import importlib
import pkgutil

import click

import benchmarks
from benchmarks.figure import Figure

SUPPORT = ("__main__", "figure", "long_log", "rig")
TOPICS = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name not in SUPPORT]


def row(figure: Figure) -> str:
    target = ""
    if figure.at_most is not None:
        target = f"at most {figure.at_most:g}{' MISSED' * (figure.value > figure.at_most)}"
    if figure.at_least is not None:
        target = f"at least {figure.at_least:g}{' MISSED' * (figure.value < figure.at_least)}"
    digits = 0 if figure.value >= 100 else 1 if figure.value >= 2 else 2
    return f"| {figure.name} | {figure.value:,.{digits}f} {figure.unit} | {target} |"


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
def main(topics: tuple[str, ...]) -> None:
    click.echo("| Measure | Result | Target |\n|---|---|---|")
    for topic in topics or TOPICS:
        for figure in importlib.import_module(f"benchmarks.{topic}").measure():
            click.echo(row(figure))


if __name__ == "__main__":
    main()
