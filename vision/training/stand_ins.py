"""Scores weights on dice that training never saw."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from vision.die import Doubt
from vision.evaluate import compare, figures
from vision.faces import FaceReader
from vision.frame import Pixels
from vision.labels import LabelledDie, LabelledPicture
from vision.pictures import load_picture
from vision.training.marks import Picture
from vision.training.photos import entries, training_sets
from vision.training.scenes import mishap_scene, unseen_scene

UNSEEN_SCENES = 500
UNSEEN_SEED = 77
MISHAPS: tuple[Doubt, ...] = ("stacked", "cocked", "cut-off")

Examples = Iterable[tuple[Pixels, LabelledPicture]]


def stand_ins(
    weights: Path, photos: Path, scenes: int = UNSEEN_SCENES
) -> Iterator[tuple[str, dict[str, int]]]:
    reader = FaceReader(weights)
    sets = {
        f"{folder.name}, held out": _photos(folder)
        for folder in training_sets(photos)
        if entries(folder, True)
    }
    for name, examples in {**sets, "drawn, unseen typefaces and materials": _drawn(scenes)}.items():
        yield name, figures([compare(labels, reader.read(pixels)) for pixels, labels in examples])
    for mishap in MISHAPS:
        pictures = (_mishap(mishap, number) for number in range(math.ceil(scenes * 0.4)))
        yield f"drawn, {mishap}", Counter(_response(reader, picture) for picture in pictures)


def _mishap(mishap: Doubt, number: int) -> Picture:
    return mishap_scene(np.random.default_rng([UNSEEN_SEED + 1, number]), mishap)


def _response(reader: FaceReader, picture: Picture) -> str:
    """What is said of the last die."""
    x, y, size = picture.marks[["x", "y", "size"]][-1].item()
    near = [die for die in reader.read(picture.pixels) if math.dist((die.x, die.y), (x, y)) < size]
    return next((die.doubt for die in near if die.doubt), "sure" if near else "missed")


def _photos(folder: Path) -> Examples:
    for entry in entries(folder, held_out=True):
        yield load_picture(folder / entry["file"]), LabelledPicture.model_validate(entry)


def _drawn(scenes: int) -> Examples:
    for number in range(scenes):
        scene = unseen_scene(np.random.default_rng([UNSEEN_SEED, number]))
        dice = [
            LabelledDie(box=(x - size / 2, y - size / 2, size, size), value=value)
            for x, y, size, value in scene.marks[["x", "y", "size", "face"]].tolist()
        ]
        yield scene.pixels, LabelledPicture(file=str(number), dice=dice)
