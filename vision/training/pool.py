"""Drawn scenes, kept on disk in shards so that a stopped run carries on where it was."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from vision.frame import Pixels
from vision.training.marks import Picture, joined

SHARD = 200

Draw = Callable[[np.random.Generator, Sequence[Pixels]], Picture]


def drawn_scenes(draw: Draw, work: Path, count: int, seed: int, backdrops: Sequence[Pixels]) -> list[Picture]:
    work.mkdir(exist_ok=True)
    scenes: list[Picture] = []
    for first in tqdm(range(0, count, SHARD), "drawing scenes", unit="shard"):
        pixels, labels = work / f"scenes-{first}.npy", work / f"marks-{first}.npz"
        if not labels.exists():
            rng = np.random.default_rng([seed, first])
            shard = [draw(rng, backdrops) for _ in range(min(SHARD, count - first))]
            np.save(pixels, np.stack([scene.pixels for scene in shard]))
            ends = np.cumsum([len(scene.marks) for scene in shard])
            unfinished = labels.with_suffix(".unfinished.npz")
            np.savez(unfinished, marks=joined([scene.marks for scene in shard]), ends=ends)
            unfinished.replace(labels)
        with np.load(labels) as saved:
            marks = np.split(saved["marks"], saved["ends"][:-1])
        scenes += map(Picture, np.asarray(np.load(pixels, mmap_mode="r")), marks)
    return scenes
