"""Teaches a classifier to read the face in a crop, and to refuse whatever is not a d6."""

import math

import cv2
import numpy as np
import numpy.typing as npt
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from vision.classifier import CUT_OFF, FACES, PLACE, SIGNATURE, SKEW, STACKED
from vision.crops import CONTEXT, cut, normalised, placing
from vision.frame import Pixels
from vision.lie import IN_VIEW
from vision.training.fitting import Task, forward
from vision.training.marks import (
    ANY_FACE,
    IGNORED,
    LOGO,
    NOT_A_DIE,
    ORDINARY_DESIGNS,
    PIP_DESIGNS,
    UNDERNEATH,
    UNKNOWN,
    Marks,
    Picture,
    clear_of_dice,
    joined,
    mark,
)
from vision.training.recolour import glinting, recoloured
from vision.training.typefaces import logos

BATCH, REAL_SHARE, STRAYS = 128, 0.17, 8
REGIONS, OUTLINING = 4, 1.2
EASY = 0.2  # how often a mastered example returns, against 1 for one that is still misread

Regions = npt.NDArray[np.int64]


class Reading(Task):
    difficulty: Tensor

    def __init__(self, network: nn.Module, side: int, drawn: list[Picture], real: list[Picture]) -> None:
        super().__init__(network)
        self.side, self.pictures, self.first_real = side, drawn + real, len(drawn)
        marks = joined([picture.marks for picture in self.pictures])
        owners = np.repeat(np.arange(len(self.pictures)), [len(picture.marks) for picture in self.pictures])
        usable = (marks["face"] != IGNORED) & (np.minimum(marks["x"], marks["y"]) > 0)
        heights, widths = np.array([picture.pixels.shape[:2] for picture in self.pictures])[owners].T
        usable &= (marks["x"] < widths) & (marks["y"] < heights)
        self.marks, self.owners = marks[usable], owners[usable]
        self.drawn_marks = int((self.owners < self.first_real).sum())
        self.register_buffer("difficulty", torch.full((len(self.marks),), 0.3))
        self.designs = nn.Parameter(
            torch.randn(ORDINARY_DESIGNS + len(logos()), SIGNATURE.stop - SIGNATURE.start) * 0.03
        )
        with torch.no_grad():
            channels = self._coarse(forward(network.eval(), torch.zeros(1, 3, side, side))).shape[1]
        network.train()
        self.outliner = nn.Sequential(nn.Conv2d(channels, REGIONS * 4**2, 1), nn.PixelShuffle(4))

    def loss(self, rng: Generator) -> Tensor:
        real = int(BATCH * REAL_SHARE) if self.drawn_marks < len(self.marks) else 0
        chosen = [*self._choose(rng, 0, self.drawn_marks, BATCH - real)]
        chosen += self._choose(rng, self.drawn_marks, len(self.marks), real) if real else []
        rng.shuffle(chosen)
        crops, regions, labels = zip(
            *(self._example(rng, n, stray=k < STRAYS) for k, n in enumerate(chosen)), strict=True
        )
        *layers, found = forward(self.network, torch.from_numpy(normalised(crops)))
        wanted = torch.tensor(labels, dtype=torch.float32)
        face, design, flags, place, skew = torch.split(wanted, [1, 1, 2, 3, 2], 1)
        die = face[:, 0] != NOT_A_DIE

        chances = found[:, FACES].log_softmax(1)
        any_face = chances[:, 1:].logsumexp(1, keepdim=True)
        misread = -torch.cat([chances, any_face], 1).gather(1, face.long())[:, 0]
        flagged = found[:, [STACKED, CUT_OFF]]
        unflagged = functional.binary_cross_entropy_with_logits(flagged, flags, reduction="none").sum(1) * die
        misplaced = (
            functional.smooth_l1_loss(found[:, PLACE], place, beta=0.03, reduction="none").sum(1) * die
        )
        leaning = (found[:, SKEW] - skew.nan_to_num()).abs().sum(1) * ~skew[:, 0].isnan()
        likeness = functional.normalize(found[:, SIGNATURE]) @ functional.normalize(self.designs).T
        unnamed = functional.cross_entropy(
            likeness * 14, design[:, 0].long(), ignore_index=UNKNOWN, reduction="none"
        )
        unnamed = unnamed * torch.where(face[:, 0] == LOGO, 0.35, 0.05)
        outlines = self.outliner(self._coarse(layers)).log_softmax(1)
        misdrawn = functional.nll_loss(
            outlines, torch.from_numpy(np.stack(regions)), ignore_index=UNKNOWN, reduction="none"
        ).mean((1, 2))

        hardness = (misread * 2 + unflagged + (leaning - 0.3).relu()).detach()
        self.difficulty[chosen[STRAYS:]] = (EASY + hardness[STRAYS:]).clamp(max=1)
        humility = -0.002 * chances.mean(1)
        shape = misplaced + leaning * 0.6 + misdrawn * OUTLINING
        return (misread + humility + unflagged * 0.7 + shape + unnamed).mean()

    def _coarse(self, layers: list[Tensor]) -> Tensor:
        return [layer for layer in layers if layer.shape[2:] == (self.side // 8,) * 2][-1].float()

    def _choose(self, rng: Generator, start: int, stop: int, count: int) -> list[int]:
        candidates = rng.integers(start, stop, count * 30)
        odds = self.difficulty.numpy()[candidates].astype(float)
        return list(rng.choice(candidates, count, p=odds / odds.sum()).tolist())

    def _example(self, rng: Generator, index: int, stray: bool) -> tuple[Pixels, Regions, tuple[float, ...]]:
        """A crop as an imperfect finder might place it, and what should be said of it."""
        picture, real = self.pictures[self.owners[index]], index >= self.drawn_marks
        x, y, size, face, design, skew, stacked, body = self.marks[index].item()
        if stray and (miss := _stray_from(rng, picture.marks, x, y, size)):
            x, y, size, face, design, skew, stacked, body = mark(*miss, NOT_A_DIE).item()
        height, width = picture.pixels.shape[:2]
        cut_off = min(x, y, width - x, height - y) < size * IN_VIEW
        if cut_off and face != NOT_A_DIE:
            face, design = ANY_FACE, UNKNOWN
        across, down, zoom, stretch = rng.normal(0, 0.055 if rng.random() < 0.75 else 0.12, 4).clip(
            -0.28, 0.28
        )
        seen = size * math.exp(zoom * 1.6)
        # In a steep view only being uppermost tells the top face from a side, so such crops stay upright.
        steep = not _alone(picture.marks, x, y) if face == NOT_A_DIE else not math.hypot(*skew) < 0.68
        degrees = rng.normal(0, 12) if steep and not (stacked or picture.from_above) else rng.uniform(0, 360)
        matrix = placing(x + across * size, y + down * size, seen * CONTEXT, self.side, degrees)
        middle = (self.side - 1) / 2
        mirror = -1 if 0 <= design < PIP_DESIGNS and rng.random() < 0.5 else 1
        matrix[0] = (matrix[0] - (0, 0, middle)) * mirror * math.exp(stretch * 0.6) + (0, 0, middle)
        offset = (matrix @ (x, y, 1) - middle) * CONTEXT / self.side
        turned = matrix[:, :2] @ skew * seen * CONTEXT / self.side
        crop = recoloured(rng, cut(picture.pixels, matrix, self.side), real)
        if rng.random() < 0.12:
            crop = glinting(rng, crop)
        regions = _regions(picture.bodies if face != NOT_A_DIE else None, body, matrix / 2, self.side // 2)
        return crop, regions, (face, design, stacked, cut_off, *offset, -zoom * 1.6, *turned)


def _regions(bodies: Pixels | None, own: int, matrix: npt.NDArray[np.float64], side: int) -> Regions:
    """Floor, another die, this die, or one beneath. Unless it learns these, a network never sees a stack."""
    if bodies is None:
        return np.full((side, side), UNKNOWN)
    meanings = np.ones(256, np.int64)
    meanings[[0, own, UNDERNEATH]] = 0, 2, 3
    shown: Pixels = cv2.warpAffine(bodies, matrix, (side, side), flags=cv2.INTER_NEAREST)
    return meanings.take(shown)


def _alone(marks: Marks, x: float, y: float) -> bool:
    near = np.hypot(marks["x"] - x, marks["y"] - y) < marks["size"] * 1.05
    return not marks["face"][near].any()


def _stray_from(
    rng: Generator, marks: Marks, x: float, y: float, size: float
) -> tuple[float, float, float] | None:
    """A crop near a die but not of it: a side face, a single pip, the gap between two."""
    across, down = rng.normal(0, 0.7, 2) * size
    stray = (x + across, y + down, size * math.exp(rng.normal(-0.15, 0.5)))
    return stray if clear_of_dice(marks, *stray) else None
