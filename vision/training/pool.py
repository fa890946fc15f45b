"""Scenes drawn beside training, and kept on disk in shards so that a stopped run carries on where it was."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from vision.finder import Finder
from vision.frame import Pixels
from vision.training import relabelling
from vision.training.album import Sheets, sheets
from vision.training.scenes import training_scene

SCALES = (128, 192, 256, 448)  # long sides at which the finder is run to collect its mistakes


@dataclass(frozen=True)
class Pool(Dataset[Path]):
    folder: Path
    shard: int  # scenes in each
    seed: int
    backdrops: Sequence[Pixels]
    finder: Finder

    def shards(self, numbers: range) -> Iterator[Sheets]:
        """In order. The workers are forked at once, and stay a little ahead of the caller."""
        self.folder.mkdir(parents=True, exist_ok=True)
        workers = max(1, len(os.sched_getaffinity(0)) - 1)
        paths = DataLoader(
            self,
            None,
            sampler=numbers,
            num_workers=workers,
            prefetch_factor=8,
            multiprocessing_context="fork",
        )
        return (Sheets(*torch.load(path, mmap=True)) for path in iter(paths))

    def discard_before(self, number: int) -> None:
        for path in self.folder.glob("*.pt"):
            if int(path.stem) < number:
                path.unlink()

    def __getitem__(self, number: int) -> Path:
        path = self.folder / f"{number}.pt"
        if not path.exists():
            rng = np.random.default_rng([self.seed, number])
            scenes = [training_scene(rng, self.backdrops) for _ in range(self.shard)]
            for n, scene in enumerate(scenes):
                relabelling.mark_false_spots(scene, self.finder, (SCALES[n % len(SCALES)],), most=5)
                relabelling.mark_strays(rng, scene, share=0.3)
            save(tuple(sheets(scenes)), path)
        return path


def save(state: object, path: Path) -> None:
    """Whole or not at all."""
    torch.save(state, path.with_suffix(".unfinished"))
    path.with_suffix(".unfinished").replace(path)
