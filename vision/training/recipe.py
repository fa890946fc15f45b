"""The steps from photos and fonts to weights."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier
from vision.finder import Finder
from vision.training import clutter, networks, photos, relabelling, typefaces
from vision.training.cores import on_each_core
from vision.training.finding import Finding
from vision.training.fitting import RATE, RATE_FROM_WEIGHTS, Task, fit
from vision.training.inheriting import inherit
from vision.training.marks import Picture
from vision.training.pool import drawn_scenes
from vision.training.reading import Reading

SCENES = 24_000
STEPS = {"finder": 48_000, "glance": 42_000, "study": 32_000}
DRAFT = 0.2  # of those steps
BY_CORE = (("study",), ("glance", "finder"))
CLASSIFIERS = {"glance": (networks.glance, GLANCE_SIDE), "study": (networks.study, STUDY_SIDE)}
# Long sides at which the finder is run to collect its mistakes.
PHOTO_SCALES, SCENE_SCALES = (160, 320, 640), (128, 192, 256, 448)

Sets = list[list[Picture]]


@dataclass(frozen=True)
class Run:
    work: Path
    seed: int
    effort: float  # the share of the full recipe's scenes and steps

    def make_weights(self, photo_folder: Path, start: Path | None) -> Path:
        """Carry on from whatever is in the work folder, and return the folder of finished weights."""
        # Their threads would not survive a fork.
        cv2.setNumThreads(0)
        torch.set_num_threads(1)
        real = [list(photos.pictures(folder)) for folder in photos.training_sets(photo_folder)]
        every_photo = [picture for pictures in real for picture in pictures]
        backdrops = photos.backdrops(np.random.default_rng(self.seed), every_photo)
        # Loaded here, so that a missing package is named at once.
        typefaces.families(held_out=False), clutter.photographs(), clutter.cut_outs()
        drawn = drawn_scenes(self.work / "scenes", self._share(SCENES), self.seed, backdrops)
        rate = RATE_FROM_WEIGHTS if start else RATE
        # The photos' boxes are loose, so they are of no use until some network can find their faces.
        start = start or self._train("draft", DRAFT, rate, drawn, [], None)
        _relabel(drawn, every_photo, start)
        return self._train("weights", 1, rate, drawn, real, start)

    def _train(
        self, stage: str, length: float, rate: float, drawn: list[Picture], real: Sets, start: Path | None
    ) -> Path:
        folder = self.work / stage
        folder.mkdir(exist_ok=True)

        def train(core: int) -> None:
            for name in BY_CORE[core]:
                torch.manual_seed(self.seed)
                task, side = _task(name, drawn, real)
                if start:
                    inherit(task, start / f"{name}.onnx")
                steps = self._share(STEPS[name] * length)
                fit(task, steps, rate, self.seed, self.work / f"{stage}-{name}.pt", core)
                networks.export(task.network, side, folder / f"{name}.onnx")

        on_each_core(train)
        return folder

    def _share(self, count: float) -> int:
        return max(2, round(count * self.effort))


def _task(name: str, drawn: list[Picture], real: Sets) -> tuple[Task, int | None]:
    if name == "finder":
        return Finding(networks.finder(), drawn, real), None
    network, side = CLASSIFIERS[name]
    return Reading(network(), side, drawn, [picture for pictures in real for picture in pictures]), side


def _relabel(drawn: list[Picture], real: list[Picture], weights: Path) -> None:
    finder, glance = Finder(weights), Classifier(weights / "glance.onnx", GLANCE_SIDE)
    for picture in tqdm(real, "marking photos"):
        relabelling.centre_marks(picture, glance)
        relabelling.mark_false_spots(picture, finder, PHOTO_SCALES, most=8)
        relabelling.ignore_unlabelled(picture, glance)
    for n, picture in enumerate(tqdm(drawn, "marking scenes")):
        relabelling.mark_false_spots(picture, finder, (SCENE_SCALES[n % len(SCENE_SCALES)],), most=5)
