"""Teaches a classifier to read the face in a crop, and to refuse whatever is not a d6."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.classifier import CUT_OFF, FACES, PLACE, SIGNATURE, SKEW, STACKED
from vision.crops import CONTEXT, LEAST_CONTRAST
from vision.lie import IN_VIEW
from vision.training.album import MOST_MARKS, Album, Rows, Views, axes, draw
from vision.training.fitting import Task, forward
from vision.training.marks import (
    ANY_FACE,
    LOGO,
    NOT_A_DIE,
    ORDINARY_DESIGNS,
    PIP_DESIGNS,
    UNDERNEATH,
    UNKNOWN,
)
from vision.training.recolour import glinting, recoloured
from vision.training.typefaces import logos

REAL_SHARE = 0.12
GLINT_EVERY = 8
REGIONS, OUTLINING = 4, 0.8
EASY = 0.15  # how often a mastered example returns, against 1 for one that is still misread


class Wanted(NamedTuple):
    face: Tensor
    design: Tensor
    flags: Tensor  # stacked, and cut off
    place: Tensor
    skew: Tensor
    regions: Tensor


class Reading(Task):
    difficulty: Tensor

    def __init__(self, network: nn.Module, side: int, album: Album, batch: int) -> None:
        super().__init__(network, album, batch)
        self.side = side
        self.register_buffer("difficulty", torch.full(album.marks.shape[1:], 0.3))
        self.designs = nn.Parameter(
            torch.randn(ORDINARY_DESIGNS + len(logos()), SIGNATURE.stop - SIGNATURE.start) * 0.03
        )
        with torch.no_grad():
            blank = torch.zeros(1, 3, side, side, device=album.device)
            channels = self._coarse(forward(network.eval(), blank)).shape[1]
        network.train()
        self.outliner = nn.Sequential(nn.Conv2d(channels, REGIONS * 4**2, 1), nn.PixelShuffle(4))
        self.to(album.device)

    def loss(self) -> Tensor:
        chosen = self._choose()
        crops, wanted = self.examples(chosen)
        *layers, found = forward(self.network, normalised(crops))
        die = wanted.face != NOT_A_DIE

        chances = found[:, FACES].log_softmax(1)
        any_face = chances[:, 1:].logsumexp(1, keepdim=True)
        misread = -torch.cat([chances, any_face], 1).gather(1, wanted.face[:, None])[:, 0]
        flagged = torch.stack([found[:, STACKED], found[:, CUT_OFF]], 1)
        unflagged = functional.binary_cross_entropy_with_logits(flagged, wanted.flags, reduction="none")
        unflagged = unflagged.sum(1) * die
        misplaced = functional.smooth_l1_loss(found[:, PLACE], wanted.place, beta=0.03, reduction="none")
        leaning = (found[:, SKEW] - wanted.skew.nan_to_num()).abs().sum(1) * ~wanted.skew[:, 0].isnan()
        likeness = functional.normalize(found[:, SIGNATURE]) @ functional.normalize(self.designs).T
        unnamed = functional.cross_entropy(
            likeness * 14, wanted.design, ignore_index=UNKNOWN, reduction="none"
        ) * torch.where(wanted.face == LOGO, 0.35, 0.05)
        misdrawn = functional.cross_entropy(
            self.outliner(self._coarse(layers)), wanted.regions, ignore_index=UNKNOWN, reduction="none"
        ).mean((1, 2))

        hardness = (misread * 2 + unflagged + (leaning - 0.3).relu()).detach()
        self.difficulty.view(-1).scatter_reduce_(
            0, chosen, (EASY + hardness).clamp(max=1), "amax", include_self=False
        )
        humility = -0.004 * chances.mean(1)
        shape = misplaced.sum(1) * die + leaning * 0.6 + misdrawn * OUTLINING
        return (misread * 1.5 + humility + unflagged * 0.7 + shape + unnamed).mean()

    def _coarse(self, layers: list[Tensor]) -> Tensor:
        return [layer for layer in layers if layer.shape[2:] == (self.side // 8,) * 2][-1].float()

    def _choose(self) -> Tensor:
        odds, photos = self.difficulty * Rows(*self.album.marks).usable, self.album.photos
        real = math.ceil(self.batch * REAL_SHARE)
        drawn = draw(odds[photos:], self.batch - real) + photos * MOST_MARKS
        return torch.cat([drawn, draw(odds[:photos], real)])

    def examples(self, chosen: Tensor) -> tuple[Tensor, Wanted]:
        """Crops as an imperfect finder might place them, and what should be said of them."""
        album, pictures = self.album, chosen // MOST_MARKS
        marks = Rows(*album.marks.flatten(1)[:, chosen])
        middles = torch.stack([marks.x, marks.y], 1)
        cut_off = torch.minimum(middles, album.shapes[pictures, :2] - middles).amin(1) < marks.size * IN_VIEW
        partial = cut_off & (marks.face != NOT_A_DIE)
        face, design = torch.where(partial, ANY_FACE, marks.face), torch.where(partial, UNKNOWN, marks.design)

        sloppy, turn, flip = torch.rand(3, len(chosen), device=album.device)
        *errors, sway = torch.randn(5, len(chosen), device=album.device)
        spread = torch.where(sloppy < 0.25, 0.12, 0.055)
        across, down, zoom, stretch = (torch.stack(errors) * spread).clamp(-0.28, 0.28)
        step = marks.size * (zoom * 1.6).exp() * CONTEXT / self.side
        angle = torch.where(marks.upright > 0, sway * math.radians(12), turn * math.tau)
        mirror = torch.where((design >= 0) & (design < PIP_DESIGNS) & (flip < 0.5), -1, 1)
        centres = middles + torch.stack([across, down], 1) * marks.size[:, None]
        views = Views(pictures, centres, axes(step, angle, mirror * (stretch * 0.6).exp()))

        crops, bodies = album.cut(views, self.side)
        crops = recoloured(crops, pictures < album.photos)
        crops[::GLINT_EVERY] = glinting(crops[::GLINT_EVERY])
        skews = torch.stack([marks.skew_x, marks.skew_y], 1)
        offset, skew = views.seen(torch.stack([middles - centres, skews], 1)).unbind(1)
        return crops, Wanted(
            face.long(),
            design.long(),
            torch.stack([marks.stacked, cut_off], 1),
            torch.cat([offset * CONTEXT / self.side, -zoom[:, None] * 1.6], 1),
            skew * step[:, None],
            _regions(bodies[:, 1::2, 1::2], marks.body * (face != NOT_A_DIE)),
        )


def normalised(crops: Tensor) -> Tensor:
    """As `crops.normalised`, on tensors."""
    margin = crops.shape[-1] // 4
    middles = crops[..., margin:-margin, margin:-margin]
    deviation, mean = torch.std_mean(middles, (2, 3), correction=0, keepdim=True)
    return (crops - mean) / (deviation.mean(1, keepdim=True) + LEAST_CONTRAST)


def _regions(bodies: Tensor, own: Tensor) -> Tensor:
    """Floor, another die, this die, or one beneath. Learning these makes a network quicker to see a stack."""
    own = own[:, None, None]
    regions = (bodies > 0).long() + (bodies == own) + 2 * (bodies == UNDERNEATH)
    return torch.where(own > 0, regions, UNKNOWN)
