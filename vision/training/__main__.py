"""python -m vision.training PHOTOS"""

import math
import zlib
from pathlib import Path

import click

from vision.network import WEIGHTS
from vision.training import clutter, typefaces
from vision.training.recipe import STEPS, Run
from vision.training.stand_ins import UNSEEN_SCENES, stand_ins


@click.command(epilog=f"Needs these Debian packages: {' '.join(typefaces.PACKAGES | clutter.PACKAGES)}")
@click.argument("photos", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="build/training",
    show_default=True,
    help="Where scenes, checkpoints and weights go.",
)
@click.option(
    "--start",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of weights to build on. Without it, training starts from nothing.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--effort",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Scales the numbers of scenes and steps.",
)
@click.option("--score-only", is_flag=True, help="Score the shipped weights and train nothing.")
def main(photos: Path, work: Path, start: Path | None, seed: int, effort: float, score_only: bool) -> None:
    """Draw the training data, train the reader, and score it beside the shipped weights.

    PHOTOS holds folders of labelled pictures; only those marked "use": "train" are read.
    A run that was stopped carries on when the same command is given again.
    """
    try:
        candidates = [WEIGHTS]
        if not score_only:
            run = Run(work / f"{_name(start)}-seed-{seed}-effort-{effort:g}", seed, effort)
            candidates.append(run.make_weights(photos, start))
        for weights in candidates:
            click.echo(weights)
            for name, counts in stand_ins(weights, photos, math.ceil(UNSEEN_SCENES * min(effort, 1))):
                click.echo(f"  {name}: " + ", ".join(f"{count} {figure}" for figure, count in counts.items()))
    except OSError as error:
        raise click.ClickException(str(error)) from error


def _name(start: Path | None) -> str:
    """Runs from different weights must not take up each other's checkpoints."""
    if start is None:
        return "fresh"
    files = [(start / f"{name}.onnx").read_bytes() for name in STEPS]
    return f"from-{zlib.crc32(b''.join(files)):08x}"


if __name__ == "__main__":
    main()
