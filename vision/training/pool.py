"""Drawn scenes, kept on disk in shards so that a stopped run carries on where it was."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from vision.frame import Pixels
from vision.training.cores import CORES, on_each_core
from vision.training.marks import Picture, joined
from vision.training.scenes import training_scene

SHARD = 100


def drawn_scenes(work: Path, count: int, seed: int, backdrops: Sequence[Pixels]) -> list[Picture]:
    shards = [(first, work / str(first)) for first in range(0, count, SHARD)]

    def draw(core: int) -> None:
        for first, folder in tqdm(shards[core::CORES], "drawing scenes", unit="shard", position=core):
            if not folder.exists():
                rng = np.random.default_rng([seed, first])
                _save([training_scene(rng, backdrops) for _ in range(min(SHARD, count - first))], folder)

    on_each_core(draw)
    return [scene for _, folder in shards for scene in _load(folder)]


def _save(scenes: list[Picture], folder: Path) -> None:
    unfinished = folder.with_suffix(".unfinished")
    unfinished.mkdir(parents=True, exist_ok=True)
    np.save(unfinished / "pixels.npy", np.array([scene.pixels for scene in scenes]))
    np.save(unfinished / "bodies.npy", np.array([scene.bodies for scene in scenes]))
    np.save(unfinished / "marks.npy", joined([scene.marks for scene in scenes]))
    np.save(unfinished / "ends.npy", np.cumsum([len(scene.marks) for scene in scenes]))
    unfinished.replace(folder)


def _load(folder: Path) -> list[Picture]:
    pixels, bodies, marks, ends = (
        np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
        for name in ("pixels", "bodies", "marks", "ends")
    )
    scenes = zip(pixels, np.split(marks.copy(), ends[:-1]), bodies, strict=True)
    return [Picture(picture, labels, bodies=shown) for picture, labels, shown in scenes]
