"""Teaches a classifier to read the face in a crop, and to refuse whatever is not a d6."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.classifier import CUT_OFF, FACES, PLACE, SIGNATURE, SKEW, STACKED
from vision.crops import CONTEXT, LEAST_CONTRAST
from vision.lie import IN_VIEW
from vision.training.album import MOST_MARKS, Album, Columns, Framing, mixed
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
)
from vision.training.recolour import glints, recoloured
from vision.training.typefaces import logos

REAL_SHARE, GLINTING = 0.17, 0.1
REGIONS, OUTLINING = 4, 1.5
EASY = 0.2  # how often a mastered example returns, against 1 for one that is still misread


class Reading(Task):
    glints: Tensor

    def __init__(self, network: nn.Module, side: int, batch: int) -> None:
        super().__init__(network, batch)
        self.side = side
        self.designs = nn.Parameter(
            torch.randn(ORDINARY_DESIGNS + len(logos()), SIGNATURE.stop - SIGNATURE.start) * 0.2
        )
        self.outliner = nn.Sequential(nn.LazyConv2d(REGIONS * 4**2, 1), nn.PixelShuffle(4))
        self.outliner(_coarse(forward(network.eval(), torch.zeros(1, 3, side, side)), side))
        network.train()
        self.register_buffer("glints", glints(np.random.default_rng(0), side, 2000), persistent=False)

    def begin(self, album: Album) -> None:
        marks = Columns(*album.table.unbind(2))
        usable = (marks.face != IGNORED) & (_margin(marks, album.width[:, None], album.height[:, None]) > 0)
        self.odds = usable * 0.5

    def loss(self, album: Album) -> Tensor:
        chosen = mixed(self.odds, album.real[:, None], REAL_SHARE).flatten().multinomial(self.batch, True)
        pictures = chosen // MOST_MARKS
        marks = Columns(*album.table.flatten(0, 1)[chosen, :, None].unbind(1))
        framing = _any_framing(marks)
        crops, bodies = album.cut(pictures, framing, self.side)
        crops = recoloured(crops, album.real[pictures])
        glint = self.glints[torch.randint_like(chosen, len(self.glints))]
        crops += (250 - crops) * glint * (torch.rand_like(marks.x) < GLINTING)[..., None, None]
        *layers, found = forward(self.network, normalised(crops))

        die = marks.face != NOT_A_DIE
        margin = _margin(marks, album.width[pictures, None], album.height[pictures, None])
        cut_off = die & (margin < marks.size * IN_VIEW)
        face, design = marks.face.where(~cut_off, ANY_FACE), marks.design.where(~cut_off, UNKNOWN)
        flags = torch.cat([marks.stacked, cut_off], 1)
        offset = torch.cat(framing.seen(marks.x - framing.x, marks.y - framing.y), 1) * CONTEXT
        place = torch.cat([offset, (marks.size * CONTEXT / framing.span).log()], 1)
        skew = torch.cat(framing.seen(marks.skew_across, marks.skew_down), 1) * framing.span

        chances = found[:, FACES].log_softmax(1)
        any_face = chances[:, 1:].logsumexp(1, keepdim=True)
        misread = -torch.cat([chances, any_face], 1).gather(1, face.long())[:, 0]
        flagged = torch.stack([found[:, STACKED], found[:, CUT_OFF]], 1)
        unflagged = (functional.binary_cross_entropy_with_logits(flagged, flags, reduction="none") * die).sum(
            1
        )
        misplaced = (
            functional.smooth_l1_loss(found[:, PLACE], place, beta=0.03, reduction="none") * die
        ).sum(1)
        leaning = (found[:, SKEW] - skew.nan_to_num()).abs().sum(1) * ~skew[:, 0].isnan()
        likeness = functional.normalize(found[:, SIGNATURE]) @ functional.normalize(self.designs).T
        unnamed = functional.cross_entropy(
            likeness * 14, design[:, 0].long(), ignore_index=UNKNOWN, reduction="none"
        )
        unnamed = unnamed * torch.where(face[:, 0] == LOGO, 0.25, 0.03)

        regions = self.outliner(_coarse(layers, self.side))
        outlined = functional.cross_entropy(regions, _regions(bodies, marks.body), reduction="none")
        misdrawn = outlined.mean((1, 2)) * (die & (marks.body > 0))[:, 0]

        hardness = (misread * 2 + unflagged + (leaning - 0.3).relu()).detach()
        self.odds.view(-1).scatter_reduce_(
            0, chosen, (EASY + hardness).clamp(max=1), "amax", include_self=False
        )
        humility = -0.002 * chances.mean(1)
        return (
            misread + humility + unflagged + misplaced * 0.7 + leaning * 0.5 + unnamed + misdrawn * OUTLINING
        ).mean()


def normalised(crops: Tensor) -> Tensor:
    """As `vision.crops.normalised`, which has to do without PyTorch."""
    margin = crops.shape[-1] // 4
    deviation, mean = torch.std_mean(
        crops[..., margin:-margin, margin:-margin], (2, 3), correction=0, keepdim=True
    )
    return (crops - mean) / (deviation.mean(1, keepdim=True) + LEAST_CONTRAST)


def _coarse(layers: list[Tensor], side: int) -> Tensor:
    return [layer for layer in layers if layer.shape[2:] == (side // 8, side // 8)][-1].float()


def _regions(bodies: Tensor, own: Tensor) -> Tensor:
    """Floor, another die, this die, or one beneath. Unless it learns these, a network never sees a stack."""
    bodies = bodies[:, 1::2, 1::2]
    return (bodies > 0).long() + (bodies == own[..., None]) + 2 * (bodies == UNDERNEATH)


def _margin(marks: Columns, width: Tensor, height: Tensor) -> Tensor:
    return torch.stack([marks.x, marks.y, width - marks.x, height - marks.y]).amin(0)


def _any_framing(marks: Columns) -> Framing:
    """As an imperfect finder might place each crop."""
    careless, turn, flip = torch.rand(3, *marks.x.shape)
    errors = torch.randn(5, *marks.x.shape) * torch.where(careless < 0.25, 0.12, 0.055)
    across, down, zoom, stretch, tilt = errors.clamp(-0.28, 0.28)
    mirrored = (marks.design >= 0) & (marks.design < PIP_DESIGNS) & (flip < 0.5)
    return Framing(
        marks.x + across * marks.size,
        marks.y + down * marks.size,
        marks.size * CONTEXT * (zoom * 1.6).exp(),
        torch.where(marks.upright > 0, tilt * 3, turn * 2 * math.pi),
        (stretch * 0.6).exp() * torch.where(mirrored, -1, 1),
    )
