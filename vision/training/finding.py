"""Teaches the finder where dice are, on patches cut at every scale."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from vision.finder import CELL, USUAL_SIZE
from vision.training.album import Album, Columns, Framing, mixed
from vision.training.fitting import Task, forward
from vision.training.marks import IGNORED, NOT_A_DIE
from vision.training.recolour import recoloured

PATCH, REAL_SHARE = 128, 0.12
SMALLEST, COMMONEST, LARGEST = 6, 15, 100  # dice, in the patch's pixels


class Finding(Task):
    def loss(self, album: Album) -> Tensor:
        pictures = mixed(torch.ones_like(album.width), album.real, REAL_SHARE).multinomial(self.batch, True)
        marks = Columns(*album.table[pictures].unbind(2))
        width, height, real = (each[pictures, None] for each in (album.width, album.height, album.real))
        in_view = (marks.x >= 0) & (marks.y >= 0) & (marks.x <= width) & (marks.y <= height)
        dice = in_view & (marks.face != NOT_A_DIE) & (marks.face != IGNORED)
        framing = _any_framing(marks, dice, width, height, real)
        patches = recoloured(album.cut(pictures, framing, PATCH)[0], real[:, 0])
        found = forward(self.network, patches / 255 - 0.5)[-1]

        x, y = framing.seen(marks.x - framing.x, marks.y - framing.y)
        ignored = ~dice & (marks.face != NOT_A_DIE)
        heat, geometry, counted = _targets(
            x * PATCH, y * PATCH, marks.size * PATCH / framing.span, dice, ignored
        )
        miss = functional.binary_cross_entropy_with_logits(found[:, 0], heat, reduction="none")
        focus = (found[:, 0].sigmoid() - heat).abs() + 0.02
        misplaced = (found[:, 1:] - geometry).abs().sum(1) * heat
        return ((miss * focus * counted).sum() * 3 + misplaced.sum()) / (heat.sum() + self.batch)


def _any_framing(marks: Columns, dice: Tensor, width: Tensor, height: Tensor, real: Tensor) -> Framing:
    scale, near, flip, turn, across, down = torch.rand(6, len(dice), 1)
    chosen, any_dice = (torch.rand_like(marks.x) + dice).argmax(1, keepdim=True), dice.any(1, keepdim=True)
    x, y, size = (each.gather(1, chosen) for each in (marks.x, marks.y, marks.size))
    below, above = math.log(COMMONEST / SMALLEST), math.log(LARGEST / COMMONEST)
    peak = below / (below + above)
    triangular = torch.where(
        scale < peak, below * ((scale / peak).sqrt() - 1), above * (1 - ((1 - scale) / (1 - peak)).sqrt())
    )
    span = PATCH * torch.where(any_dice, size, 40) / (COMMONEST * triangular.exp())
    span = span.minimum(width.maximum(height) * 1.25)
    on_a_die = any_dice & (span < width.minimum(height) * 0.7) & (near < 0.65)
    x, y = (
        torch.where(
            on_a_die, die + (chance - 0.5) * 0.7 * span, extent / 2 + (chance - 0.5) * (extent - span)
        )
        for die, extent, chance in ((x, width, across), (y, height, down))
    )
    stretch = (torch.randn_like(x) * 0.04).exp() * torch.where(flip < 0.5, -1, 1)
    return Framing(x, y, span, (turn - 0.5) * 0.7 * real, stretch)


def _targets(
    x: Tensor, y: Tensor, size: Tensor, dice: Tensor, ignored: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """For each cell: its heat, the nearest die's offset and size, and whether the cell counts."""
    x, y, size, dice, ignored = (each[..., None, None] for each in (x, y, size, dice, ignored))
    centres = (torch.arange(PATCH // CELL) + 0.5) * CELL - PATCH / 2
    across, down = (centres - x) / size, (centres[:, None] - y) / size
    # Measured from the cell's rim, so that the cell which holds a centre is fully hot.
    gap = torch.hypot((across.abs() - CELL / 2 / size).relu(), (down.abs() - CELL / 2 / size).relu())
    heat = (-((torch.where(dice, gap, 10).amin(1) / 0.16) ** 2)).exp()
    nearest = torch.where(dice, torch.hypot(across, down), math.inf).argmin(1, keepdim=True)
    planes = (-3 * across, -3 * down, 2 * (size / USUAL_SIZE).log())
    geometry = torch.cat([plane.expand_as(gap).gather(1, nearest) for plane in planes], 1)
    return heat, geometry * (heat > 1e-3)[:, None], ~((gap < 0.6) & ignored).any(1) | (heat > 0.3)
