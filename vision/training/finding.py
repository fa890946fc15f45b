"""Teaches the finder where dice are, on patches cut at every scale."""

import math

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.crops import cut, placing
from vision.finder import CELL, TILE, USUAL_SIZE
from vision.frame import Pixels
from vision.render.solids import Floats
from vision.training.fitting import Task, forward
from vision.training.marks import IGNORED, Marks, Picture, is_die
from vision.training.materials import pick
from vision.training.recolour import recoloured

PATCH, BATCH, REAL_SHARE = 128, 24, 0.22
CENTRES = (np.arange(PATCH // CELL, dtype=np.float32) + 0.5) * CELL - 0.5


class Finding(Task):
    def __init__(self, network: nn.Module, drawn: list[Picture], real: list[list[Picture]]) -> None:
        super().__init__(network)
        self.drawn, self.real = drawn, real

    def loss(self, rng: Generator) -> Tensor:
        patches, targets = zip(*(self._example(rng) for _ in range(BATCH)), strict=True)
        batch = torch.from_numpy(np.stack(patches)).permute(0, 3, 1, 2).float()
        found = forward(self.network, functional.pixel_unshuffle(batch.div_(255).sub_(0.5), TILE))[-1]
        wanted = torch.from_numpy(np.stack(targets))
        heat, counted = wanted[:, 0], wanted[:, 4]
        miss = functional.binary_cross_entropy_with_logits(found[:, 0], heat, reduction="none")
        focus = (found[:, 0].sigmoid() - heat).abs() + 0.02
        geometry = (found[:, 1:] - wanted[:, 1:4]).abs().sum(1) * heat
        return ((miss * focus * counted).sum() * 2 + geometry.sum()) / (heat.sum() + 20)

    def _example(self, rng: Generator) -> tuple[Pixels, Floats]:
        real = bool(self.real) and rng.random() < REAL_SHARE
        picture = pick(rng, pick(rng, self.real) if real else self.drawn)
        height, width = picture.pixels.shape[:2]
        size = float(np.median(picture.marks["size"])) if len(picture.marks) else 40
        wanted = math.exp(rng.triangular(math.log(6), math.log(13), math.log(100)))
        span = min(PATCH * size / wanted, max(height, width) * 1.25)
        x, y = (n / 2 + rng.uniform(-1, 1) * abs(n - span) / 2 for n in (width, height))
        if len(picture.marks) and span < min(height, width) * 0.7 and rng.random() < 0.65:
            near = pick(rng, list(picture.marks))
            x, y = near["x"] + rng.uniform(-0.35, 0.35) * span, near["y"] + rng.uniform(-0.35, 0.35) * span
        matrix = placing(x, y, span, PATCH, rng.normal(0, 12) if real else 0)
        if rng.random() < 0.5:
            matrix[0] = (0, 0, PATCH - 1) - matrix[0]
        marks = picture.marks.copy()
        outside = (marks["x"] < 0) | (marks["y"] < 0) | (marks["x"] > width) | (marks["y"] > height)
        marks["face"][outside & is_die(marks)] = IGNORED
        marks["x"], marks["y"] = matrix[:, :2] @ (marks["x"], marks["y"]) + matrix[:, 2:]
        marks["size"] *= PATCH / span
        return recoloured(rng, cut(picture.pixels, matrix, PATCH), real), targets(marks)


def targets(marks: Marks) -> Floats:
    """Planes of heat, offset across and down, size, and whether the cell counts."""
    planes = np.zeros((5, len(CENTRES), len(CENTRES)), np.float32)
    planes[4] = 1
    marks = marks[is_die(marks) | (marks["face"] == IGNORED)]
    if not len(marks):
        return planes
    x, y, size = (marks[field][:, None, None] for field in ("x", "y", "size"))
    across, down = np.broadcast_arrays(CENTRES - x, CENTRES[:, None] - y)
    # Measured from the cell's rim, so that the cell which holds a centre is fully hot.
    gap = np.hypot(np.maximum(np.abs(across) - CELL / 2, 0), np.maximum(np.abs(down) - CELL / 2, 0)) / size
    dice = is_die(marks)[:, None, None]
    nearest = (np.hypot(across, down) / size + 1e3 * ~dice).argmin(axis=0)[None]
    heat = np.exp(-((gap / 0.16) ** 2)) * dice
    scale = np.broadcast_to(np.log(size / USUAL_SIZE) * 2, gap.shape)
    for plane, values in zip(planes, (heat, -across / size * 3, -down / size * 3, scale), strict=False):
        plane[:] = np.take_along_axis(values, nearest, 0)[0]
    planes[0] = heat.max(axis=0)
    planes[4] = ~((gap < 0.6) & ~dice).any(axis=0) | (planes[0] > 0.3)
    return planes
