"""The real photos that may be trained on, and the part of them that is kept back."""

import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Pixels
from vision.training.marks import IGNORED, PIP_DESIGNS, Picture, joined, mark

Json = dict[str, Any]

# First guesses at a die's edge, as a share of its box: each set was boxed in its own way.
EDGE_PER_BOX = {"grey-cup": 0.78, "mixed-colours": 0.62, "red-translucent": 0.9}
PIPS_ONLY = {"desk-white": 53}  # these boxes hold only the pips, so the guess is a fixed edge in pixels
FROM_ABOVE = {"grey-cup", "mixed-colours", "numerals", "red-translucent"}
LARGEST_EDGE = 72


def training_sets(photos: Path) -> list[Path]:
    sets = [
        path.parent
        for path in sorted(photos.glob("*/labels.json"))
        if _labels(path.parent).get("use") == "train"
    ]
    if not sets:
        raise FileNotFoundError(f'no folder in {photos} has a labels.json with "use": "train"')
    return sets


def entries(folder: Path, held_out: bool) -> list[Json]:
    """Every fifth photo of mixed-colours and every fourth run of numerals are held out."""
    images = _labels(folder)["images"]
    if folder.name == "numerals":
        runs = groupby(images, lambda image: (image["file"][:6], image["dice"][0]["value"]))
        return [image for n, (_, run) in enumerate(runs) if (n % 4 == 2) == held_out for image in run]
    return [
        image for n, image in enumerate(images) if (folder.name == "mixed-colours" and n % 5 == 0) == held_out
    ]


def pictures(folder: Path, held_out: bool = False) -> Iterator[Picture]:
    """Marked at the middles of their boxes, and shrunk until their dice are no larger than drawn ones."""
    for entry in entries(folder, held_out):
        labels = []
        for die in entry["dice"]:
            x, y, width, height = die["box"]
            size = PIPS_ONLY.get(folder.name, (width + height) / 2 * EDGE_PER_BOX.get(folder.name, 0.68))
            design = die["value"] - 1 + PIP_DESIGNS * (die["face"] == "numeral")
            labels.append(mark(x + width / 2, y + height / 2, size, die["value"], design))
        labels += [mark(x + w / 2, y + h / 2, max(w, h), IGNORED) for x, y, w, h in entry["ignore"]]
        marks = joined(labels)
        scale = min(1, LARGEST_EDGE / float(np.median(marks["size"]))) if labels else 1
        for field in ("x", "y", "size"):
            marks[field] *= scale
        pixels = np.asarray(cv2.imread(str(folder / entry["file"])))
        pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        yield Picture(pixels, marks, folder.name in FROM_ABOVE)


def backdrops(rng: Generator, photos: list[Picture], count: int = 600) -> list[Pixels]:
    """Squares of real table with no die in them."""
    found = []
    for index in rng.integers(len(photos), size=count * 20):
        pixels, marks = photos[index].pixels, photos[index].marks
        half = int(min(pixels.shape[:2]) * rng.uniform(0.15, 0.3))
        y, x = (rng.integers(half, extent - half) for extent in pixels.shape[:2])
        if (np.maximum(np.abs(marks["x"] - x), np.abs(marks["y"] - y)) > half + marks["size"] * 1.6).all():
            found.append(pixels[y - half : y + half, x - half : x + half])
    return found[:count]


def _labels(folder: Path) -> Json:
    return dict(json.loads((folder / "labels.json").read_text(encoding="utf-8")))
