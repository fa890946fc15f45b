"""Fresh scenes for every round of training, drawn on the spare cores while the round before is learnt."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
from torch.utils.data import DataLoader, Dataset

from vision.finder import Finder
from vision.frame import Pixels
from vision.training import relabelling
from vision.training.album import Album
from vision.training.materials import pick
from vision.training.scenes import training_scene

SHARDS = 60  # in a round
LONG_SIDES = (128, 192, 256, 448)  # at which the proposer is run to collect its mistakes


@dataclass
class Pool(Dataset[Album]):
    seed: tuple[int, int]
    scenes: int  # in a shard
    backdrops: Sequence[Pixels]
    proposer: Path | None = None  # the weights of a finder whose false spots are to be refused

    def albums(self, photos: list[Album], rounds: range) -> Iterator[Album]:
        workers = max(1, (os.cpu_count() or 1) - 1)
        numbers = range(rounds.start * SHARDS, rounds.stop * SHARDS)
        ahead = SHARDS // workers + 1
        shards = iter(DataLoader(self, None, sampler=numbers, num_workers=workers, prefetch_factor=ahead))
        for _ in rounds:
            yield Album.joined([*islice(shards, SHARDS), *photos])

    def __getitem__(self, index: int) -> Album:
        rng = np.random.default_rng([*self.seed, index])
        scenes = [training_scene(rng, self.backdrops) for _ in range(self.scenes)]
        for scene in scenes:
            relabelling.mark_strays(rng, scene, tries=3)
            if self._finder:
                relabelling.mark_false_spots(scene, self._finder, (pick(rng, LONG_SIDES),), most=4)
        return Album.of(scenes, real=False)

    @cached_property
    def _finder(self) -> Finder | None:
        return Finder(self.proposer) if self.proposer else None
