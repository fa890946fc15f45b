"""The steps from photos and fonts to weights."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier
from vision.finder import Finder
from vision.training import clutter, networks, photos, relabelling, typefaces
from vision.training.album import Album
from vision.training.finding import Finding
from vision.training.fitting import Task, fit
from vision.training.marks import Picture
from vision.training.pool import Pool
from vision.training.reading import Reading

DRAFT_ROUNDS, ROUNDS, STEPS, SHARD_SCENES = 10, 110, 500, 10
BATCHES = {"finder": 20, "glance": 160, "study": 96}
SIDES = {"glance": GLANCE_SIDE, "study": STUDY_SIDE}
LONG_SIDES = (160, 320, 640)  # at which the draft finder is run on photos to collect its mistakes


@dataclass(frozen=True)
class Run:
    work: Path
    seed: int
    effort: float  # the share of the full recipe's examples

    def make_weights(self, photo_folder: Path) -> Path:
        """Carry on from whatever is in the work folder, and return the folder of finished weights."""
        cv2.setNumThreads(0)  # its threads would not survive in the processes that draw
        rng = np.random.default_rng(self.seed)
        real = [
            picture for folder in photos.training_sets(photo_folder) for picture in photos.pictures(folder)
        ]
        backdrops, scenes = photos.backdrops(rng, real), self._share(SHARD_SCENES)
        # Loaded here, so that a missing package is named at once and every process shares one copy.
        typefaces.families(held_out=False), clutter.photographs(), clutter.cut_outs()
        torch.manual_seed(self.seed)
        batches = {name: self._share(batch) for name, batch in BATCHES.items()}
        drafted: dict[str, Task] = {
            "finder": Finding(networks.finder(), batches["finder"]),
            "glance": Reading(networks.glance(), GLANCE_SIDE, batches["glance"]),
        }
        study = Reading(networks.study(), STUDY_SIDE, batches["study"])

        draft = self._train("draft", drafted, DRAFT_ROUNDS, Pool((self.seed, 0), scenes, backdrops), [])
        _relabel(rng, real, draft)
        pool, albums = Pool((self.seed, 1), scenes, backdrops, draft), [Album.of(real, real=True)]
        real.clear()  # gigabytes, of which the album is a copy
        return self._train("weights", {**drafted, "study": study}, ROUNDS, pool, albums)

    def _train(self, stage: str, tasks: dict[str, Task], rounds: int, pool: Pool, real: list[Album]) -> Path:
        folder = self.work / stage
        folder.mkdir(parents=True, exist_ok=True)
        albums, steps = partial(pool.albums, real), self._share(STEPS)
        fit(list(tasks.values()), albums, rounds, steps, self.seed, folder.with_suffix(".pt"))
        for name, task in tasks.items():
            networks.export(task.network, SIDES.get(name), folder / f"{name}.onnx")
        return folder

    def _share(self, count: int) -> int:
        """Effort is split evenly between more steps and larger batches."""
        return max(2, round(count * math.sqrt(self.effort)))


def _relabel(rng: np.random.Generator, real: list[Picture], draft: Path) -> None:
    """The photos' boxes are loose, so networks that have seen only drawn dice find their faces."""
    finder, glance = Finder(draft), Classifier(draft / "glance.onnx", GLANCE_SIDE)
    for picture in tqdm(real, "marking photos"):
        relabelling.centre_marks(picture, glance)
        relabelling.mark_false_spots(picture, finder, LONG_SIDES, most=8)
        relabelling.mark_strays(rng, picture, tries=3)
        relabelling.ignore_unlabelled(picture, glance)
