"""The steps from photos and fonts to weights."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from vision.classifier import GLANCE_SIDE, STUDY_SIDE, Classifier
from vision.finder import Finder
from vision.training import networks, photos, relabelling
from vision.training.finding import Finding
from vision.training.fitting import Task, fit
from vision.training.pool import drawn_scenes
from vision.training.reading import Reading
from vision.training.scenes import training_scene, tray_scene

SCENES, TRAY_SCENES = 18_000, 4_000
DRAFT_STEPS = {"finder": 5_000, "glance": 4_000}
STEPS = {"finder": 28_000, "glance": 40_000, "study": 32_000}
TRAY_STEPS = {"glance": 9_000, "study": 5_000}
RATE, TRAY_RATE = 0.015, 0.005
# Long sides at which the finder is run to collect its mistakes.
PHOTO_SCALES, SCENE_SCALES = (160, 320, 640), (128, 192, 256, 448)


@dataclass(frozen=True)
class Run:
    work: Path
    seed: int
    effort: float  # the share of the full recipe's scenes and steps

    def make_weights(self, photo_folder: Path) -> Path:
        """Carry on from whatever is in the work folder, and return the folder of finished weights."""
        draft, rough, weights = (self.work / name for name in ("draft", "rough", "weights"))
        real = [list(photos.pictures(folder)) for folder in photos.training_sets(photo_folder)]
        every_photo = [picture for pictures in real for picture in pictures]
        for folder in (draft, rough, weights):
            folder.mkdir(parents=True, exist_ok=True)
        backdrops = photos.backdrops(np.random.default_rng(self.seed), every_photo)
        drawn = drawn_scenes(training_scene, self.work / "tables", self._share(SCENES), self.seed, backdrops)
        trays = drawn_scenes(
            tray_scene, self.work / "trays", self._share(TRAY_SCENES), self.seed + 1, backdrops
        )
        torch.manual_seed(self.seed)
        finder, glance, study = networks.finder(), networks.glance(), networks.study()

        # The photos' boxes are loose, so networks that have seen only drawn dice find their faces first.
        self._train(Finding(finder, drawn, []), DRAFT_STEPS, draft / "finder.onnx", None)
        self._train(Reading(glance, GLANCE_SIDE, drawn, []), DRAFT_STEPS, draft / "glance.onnx", GLANCE_SIDE)
        drafted = Classifier(draft / "glance.onnx", GLANCE_SIDE)
        for picture in tqdm(every_photo, "centring real dice"):
            relabelling.centre_marks(picture, drafted)
        self._train(Finding(finder, drawn, real), STEPS, weights / "finder.onnx", None)

        # The draft finder is wrong more often than the finished one, so it finds more to learn from.
        proposer = Finder(draft)
        for picture in tqdm(every_photo, "false spots in photos"):
            relabelling.mark_false_spots(picture, proposer, PHOTO_SCALES, most=8)
            relabelling.ignore_unlabelled(picture, drafted)
        for n, picture in enumerate(tqdm(drawn + trays, "false spots in scenes")):
            relabelling.mark_false_spots(picture, proposer, (SCENE_SCALES[n % len(SCENE_SCALES)],), most=5)
        for name, network, side in (("glance", glance, GLANCE_SIDE), ("study", study, STUDY_SIDE)):
            general = Reading(network, side, drawn, every_photo)
            self._train(general, STEPS, rough / f"{name}.onnx", side)
            finishing = Reading(network, side, trays + drawn[: len(trays)], every_photo)
            finishing.designs = general.designs
            self._train(finishing, TRAY_STEPS, weights / f"{name}.onnx", side, TRAY_RATE)
        return weights

    def _train(
        self, task: Task, steps: dict[str, int], path: Path, side: int | None, rate: float = RATE
    ) -> None:
        checkpoint = self.work / f"{path.parent.name}-{path.stem}.pt"
        fit(task, self._share(steps[path.stem]), rate, self.seed, checkpoint)
        networks.export(task.network, side, path)

    def _share(self, count: int) -> int:
        return max(2, round(count * self.effort))
