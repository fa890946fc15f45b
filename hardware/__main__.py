"""python -m hardware: builds, checks and simulates the tower."""

import ctypes.util
import dataclasses
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

if ctypes.util.find_library("EGL"):
    os.environ.setdefault("MUJOCO_GL", "egl")  # needs no screen; MuJoCo reads this as it is imported

from hardware import manual, readback, simulation, wiring
from hardware.boards import CAMERAS
from hardware.checks import Finding, landing
from hardware.downloads import write_downloads
from hardware.pictures import write_pictures
from hardware.tower import Tower

DIMENSIONS = [field.name for field in dataclasses.fields(Tower)]
record_option = click.option("--record", is_flag=True, help="Also write the figures into docs/building.md.")
seed_option = click.option("--seed", type=click.IntRange(0), default=1, show_default=True)


@click.group()
@click.option(
    "--set",
    "changes",
    type=(click.Choice(DIMENSIONS), float),
    multiple=True,
    metavar="NAME VALUE",
    help=f"Change a dimension: {', '.join(DIMENSIONS)}.",
)
@click.pass_context
def main(context: click.Context, changes: Sequence[tuple[str, float]]) -> None:
    """Builds, checks and simulates the printable tower."""
    for name, value in changes:
        standard = getattr(Tower(), name)
        if not standard / 3 <= value <= standard * 3:
            raise click.ClickException(
                f"{name} must be from {standard / 3:.3g} to {standard * 3:.3g}, not {value:g}"
            )
    context.obj = Tower(**dict(changes))


@main.command()
@click.pass_obj
def check(tower: Tower) -> None:
    """Measures the model against its limits."""
    findings = list(manual.model_findings(tower))
    click.echo(manual.findings_table(findings))
    _insist(findings)


@main.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Write here, and leave the manual alone."
)
@click.pass_obj
def build(tower: Tower, out: Path | None) -> None:
    """Writes the STL and 3MF files, and the manual's pictures and tables."""
    if not out:
        _only_standard(tower, "give --out FOLDER")
    _insist(list(manual.model_findings(tower)))
    downloads, pictures = (out, out / "pictures") if out else (manual.DOWNLOADS, manual.PICTURES)
    try:
        write_downloads(tower, downloads)
        write_pictures(tower, pictures)
        (pictures / "wiring.svg").write_text(wiring.diagram(), "utf-8")
    except OSError as error:
        raise click.ClickException(str(error)) from error
    if not out:
        for name, text in manual.model_tables(tower).items():
            manual.record(name, text)
    click.echo(f"Wrote {downloads} and {pictures}")


@main.command()
@click.option("--dice", type=click.IntRange(200), default=10_000, show_default=True)
@seed_option
@record_option
@click.pass_obj
def simulate(tower: Tower, dice: int, seed: int, record: bool) -> None:
    """Drops pools of one to six dice through the tower."""
    if record:
        _only_standard(tower, "leave out --record")
    with click.progressbar(
        simulation.throws(tower, dice, seed), math.ceil(dice / 3.5), file=sys.stderr
    ) as throws:
        findings = list(landing.findings(tower, list(throws)))
    _report(tower, "simulation", manual.findings_table(findings), record)
    _insist(findings)


@main.command()
@click.option("--dice", type=click.IntRange(1), default=105, show_default=True)
@seed_option
@record_option
@click.pass_obj
def read(tower: Tower, dice: int, seed: int, record: bool) -> None:
    """Renders the first simulated throws from each camera, and scores the reader on them."""
    if record:
        _only_standard(tower, "leave out --record")
    pools = list(simulation.throws(tower, dice, seed))
    scores = {}
    for camera in CAMERAS:
        with click.progressbar(pools, label=camera.name, file=sys.stderr) as throws:
            scores[camera.name] = readback.scores(tower, camera, throws)
    head = ["Camera", *(column.capitalize() for column in scores[CAMERAS[0].name])]
    rows = ((name, *score.values()) for name, score in scores.items())
    _report(tower, "reading", manual.table(head, rows), record)


def _only_standard(tower: Tower, remedy: str) -> None:
    if tower != Tower():
        raise click.ClickException(f"The manual describes the standard tower: with --set, {remedy}")


def _report(tower: Tower, name: str, table: str, record: bool) -> None:
    click.echo(table)
    if record:
        manual.record(name, f"{table}\n\n{manual.chute_stamp(tower)}")


def _insist(findings: Sequence[Finding]) -> None:
    failures = dict.fromkeys(str(finding) for finding in findings if not finding.passed)
    if failures:
        raise click.ClickException("The design fails:\n" + "\n".join(failures))


if __name__ == "__main__":
    main()
