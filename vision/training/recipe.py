"""The steps from photos and fonts to weights."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import torch
from tqdm import tqdm

from vision.classifier import GLANCE_SIDE, STUDY_SIDE
from vision.finder import Finder
from vision.network import WEIGHTS
from vision.training import clutter, networks, photos, relabelling, typefaces
from vision.training.album import Album
from vision.training.bodies import SIDE
from vision.training.finding import Finding
from vision.training.fitting import Learner, Task, best_device
from vision.training.inheriting import inherit
from vision.training.pool import Pool, save
from vision.training.reading import Reading

STEPS, SHARDS, SHARD = 60_000, 4_800, 25
SHARDS_IN_HAND = 480  # 7 GB
BATCHES = {"finder": 256, "glance": 1024, "study": 1024}
CLASSIFIERS = {"glance": (networks.glance, GLANCE_SIDE), "study": (networks.study, STUDY_SIDE)}
SAVE_EVERY = 250


@dataclass(frozen=True)
class Run:
    work: Path
    seed: int
    effort: float  # the share of the full recipe's scenes, steps and batch

    def make_weights(self, photo_folder: Path, start: Path | None) -> Path:
        """Carry on from whatever is in the work folder, and return the folder of finished weights."""
        cv2.setNumThreads(0)  # they would not survive a fork
        folders, marker = photos.training_sets(photo_folder), start or WEIGHTS
        # Loaded here, so that a missing package is named at once.
        typefaces.families(held_out=False), typefaces.logos(), clutter.photographs(), clutter.cut_outs()
        with ThreadPoolExecutor() as threads:
            real = list(threads.map(lambda folder: relabelling.marked(folder, marker, self.seed), folders))
        backdrops = photos.backdrops(
            np.random.default_rng(self.seed), [each for some in real for each in some]
        )
        pool = Pool(self.work / "scenes", SHARD, self.seed, backdrops, Finder(marker))

        checkpoint, steps, shards = self.work / "checkpoint.pt", self._share(STEPS), self._share(SHARDS)
        done = torch.load(checkpoint, "cpu")["done"] if checkpoint.exists() else 0
        in_hand = min(shards, SHARDS_IN_HAND)
        taken = max(0, math.ceil(shards * done / steps) - in_hand)
        coming = pool.shards(range(taken, shards))
        album = Album(real, in_hand * SHARD, SIDE, best_device())
        torch.manual_seed(self.seed)
        learners = {name: Learner(_task(name, album, self._share(batch))) for name, batch in BATCHES.items()}
        if done:
            for name, state in torch.load(checkpoint, album.device)["learners"].items():
                learners[name].restore(state)

        progress = tqdm(range(done, steps), "training", steps, initial=done, mininterval=2)
        for step in progress:
            while taken < shards * (step + 1) / steps:
                album.add_scenes(taken * SHARD, next(coming))
                taken += 1
            torch.manual_seed(self.seed * steps + step)
            for name, learner in learners.items():
                if start and not step:
                    inherit(learner.task, start / f"{name}.onnx")
                learner.learn(step, steps)
            if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
                states = {name: learner.state() for name, learner in learners.items()}
                save({"done": step + 1, "learners": states}, checkpoint)
                pool.discard_before(taken - in_hand)
                progress.set_postfix(
                    {name: float(each.recent_loss) for name, each in learners.items()}, False
                )
        return _export(learners, self.work / "weights")

    def _share(self, count: int) -> int:
        return max(2, round(count * self.effort))


def _task(name: str, album: Album, batch: int) -> Task:
    if name == "finder":
        return Finding(networks.finder(), album, batch)
    network, side = CLASSIFIERS[name]
    return Reading(network(), side, album, batch)


def _export(learners: dict[str, Learner], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for name, learner in learners.items():
        side = CLASSIFIERS[name][1] if name in CLASSIFIERS else None
        networks.export(learner.task.network.cpu(), side, folder / f"{name}.onnx")
    return folder
