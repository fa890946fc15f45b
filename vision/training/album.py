"""Labelled pictures packed into tensors, from which a whole batch of crops is cut at once."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import cv2
import numpy as np
import torch
from torch import Tensor

from vision.crops import OUTSIDE
from vision.frame import Pixels
from vision.training.marks import IGNORED, NOT_A_DIE, Picture

MOST_MARKS = 64
STEEP = 0.68  # the skew from which a side face can pass for the top


class Columns(NamedTuple):
    """Marks, as `vision.training.marks` describes them."""

    x: Tensor
    y: Tensor
    size: Tensor
    face: Tensor
    design: Tensor
    skew_across: Tensor
    skew_down: Tensor
    stacked: Tensor
    body: Tensor
    upright: Tensor  # only being uppermost tells its top face from a side, so its crops may not be turned


NO_MARK = (-1e4, -1e4, 1, IGNORED, 0, 0, 0, 0, 0, 0)


class Framing(NamedTuple):
    """Where each crop of a batch lies. Every field is a column."""

    x: Tensor
    y: Tensor
    span: Tensor
    angle: Tensor
    stretch: Tensor  # across; negative for a mirror image

    def seen(self, across: Tensor, down: Tensor) -> tuple[Tensor, Tensor]:
        """A step in the picture, as a share of the crop's side."""
        cos, sin = self.angle.cos() / self.span, self.angle.sin() / self.span
        return (across * cos + down * sin) * self.stretch, down * cos - across * sin


class Album(NamedTuple):
    """Every field but `pixels` has a row for each picture."""

    pixels: Tensor  # one picture after another, with each pixel's colour and body in one integer
    width: Tensor
    height: Tensor
    real: Tensor
    table: Tensor  # of marks, filled up with NO_MARK

    @classmethod
    def of(cls, pictures: Sequence[Picture], real: bool) -> Self:
        pixels = [_packed(each) for each in pictures]
        height, width = torch.tensor([each.pixels.shape[:2] for each in pictures]).T
        return cls(
            torch.from_numpy(np.concatenate(pixels)),
            width,
            height,
            torch.full((len(pictures),), real),
            torch.stack([_table(each) for each in pictures]),
        )

    @classmethod
    def joined(cls, albums: Sequence["Album"]) -> Self:
        return cls(*(torch.cat(field) for field in zip(*albums, strict=True)))

    def cut(self, pictures: Tensor, framing: Framing, side: int) -> tuple[Tensor, Tensor]:
        """Crops with channels first, sampled as `vision.crops.cut` does when it shrinks, and their bodies."""
        steps = (torch.arange(2 * side) + 0.5) / (2 * side) - 0.5
        steps = steps.view(side, 2).T[:, None].contiguous()  # each pixel is the mean of 2 by 2 samples
        across, down = steps * framing.span / framing.stretch, steps * framing.span
        cos, sin = framing.angle.cos(), framing.angle.sin()
        x = ((framing.x + across * cos)[:, :, None] - (down * sin)[:, None, ..., None]).round_().int()
        y = ((framing.y + across * sin)[:, :, None] + (down * cos)[:, None, ..., None]).round_().int()
        areas = self.width * self.height
        start, width, height = (
            each[pictures, None, None]
            for each in (areas.cumsum(0) - areas, self.width.int(), self.height.int())
        )
        outside = (x | y | (width - 1 - x) | (height - 1 - y)) < 0
        places = (start + (y * width + x)).masked_fill_(outside, 0)
        found = self.pixels.index_select(0, places.flatten()).view_as(x)
        samples = found.masked_fill_(outside, int.from_bytes(OUTSIDE, "little"))[..., None].view(torch.uint8)
        sums = samples[0, 0].short() + samples[0, 1] + samples[1, 0] + samples[1, 1]
        return sums.permute(0, 3, 1, 2)[:, :3].contiguous() / 4, samples[0, 0, ..., 3]


def _packed(picture: Picture) -> Pixels:
    packed = cv2.cvtColor(picture.pixels, cv2.COLOR_BGR2BGRA)
    packed[..., 3] = 0 if picture.bodies is None else picture.bodies
    return packed.view(np.int32).ravel()


def _table(picture: Picture) -> Tensor:
    marks = picture.marks[:MOST_MARKS]
    gaps = np.hypot(marks["x"] - marks["x"][:, None], marks["y"] - marks["y"][:, None])
    beside_a_die = ((gaps < marks["size"] * 1.05) & (marks["face"] != NOT_A_DIE)).any(axis=1)
    steep = np.where(marks["face"] == NOT_A_DIE, beside_a_die, ~(np.hypot(*marks["skew"].T) < STEEP))
    table = np.tile(np.array(NO_MARK, np.float32), (MOST_MARKS, 1))
    fields = [marks[name] for name in ("x", "y", "size", "face", "design", "skew", "stacked", "body")]
    table[: len(marks)] = np.column_stack([*fields, steep & (not picture.from_above)])
    return torch.from_numpy(table)


def mixed(odds: Tensor, real: Tensor, real_share: float) -> Tensor:
    """These odds, scaled so that real photos have their share."""
    photos, drawings = odds * real, odds * ~real
    return photos * (real_share / (photos.sum() + 1e-9)) + drawings * (
        (1 - real_share) / (drawings.sum() + 1e-9)
    )
