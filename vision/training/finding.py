"""Teaches the finder where dice are, on patches cut at every scale."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from vision.finder import CELL, USUAL_SIZE
from vision.training.album import Rows, Views, axes, draw
from vision.training.fitting import Task, forward
from vision.training.marks import IGNORED, NOT_A_DIE
from vision.training.recolour import recoloured

PATCH, REAL_SHARE = 128, 0.18
SMALLEST, COMMONEST, LARGEST = 6, 13, 100  # dice, in a patch's pixels


class Finding(Task):
    def loss(self) -> Tensor:
        patches, heat, geometry, counted = self.examples()
        found = forward(self.network, patches / 255 - 0.5)[-1]
        miss = functional.binary_cross_entropy_with_logits(found[:, 0], heat, reduction="none")
        focus = (found[:, 0].sigmoid() - heat).abs() + 0.02
        misplaced = (found[:, 1:] - geometry).abs().sum(1) * heat
        return ((miss * focus * counted).sum() * 2 + misplaced.sum()) / (heat.sum() + 20)

    def examples(self) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Patches, and for each of their cells the heat, the offset and size, and whether it counts."""
        album, real = self.album, math.ceil(self.batch * REAL_SHARE)
        scenes = draw(album.shapes[album.photos :, 0] > 0, self.batch - real) + album.photos
        pictures = torch.cat([scenes, draw(album.odds, real)])
        marks, extents = Rows(*album.marks[:, pictures]), album.shapes[pictures, None, :2]
        middles = torch.stack([marks.x, marks.y], 2)
        views = self._views(pictures, middles)
        patches = recoloured(album.cut(views, PATCH)[0], pictures < album.photos)

        outside = ((middles < 0) | (middles > extents)).any(2)
        ignored = (marks.face != NOT_A_DIE) & (outside | (marks.face == IGNORED))
        sizes = marks.size / views.axes[:, 1].norm(dim=1, keepdim=True)
        places = views.seen(middles - views.centres[:, None])
        return patches, *_targets(places, sizes, (marks.face != NOT_A_DIE) & ~ignored, ignored)

    def _views(self, pictures: Tensor, middles: Tensor) -> Views:
        shapes = self.album.shapes[pictures]
        extents, count, size = shapes[:, :2], shapes[:, 2], shapes[:, 3]
        scale, which, aimed, flip = torch.rand(4, len(pictures), device=shapes.device)
        anywhere, nearby = torch.rand(2, len(pictures), 2, device=shapes.device) * 2 - 1
        span = torch.minimum(PATCH * size / _die_sizes(scale), extents.amax(1) * 1.25)
        marked = middles.take_along_dim((which * count).long()[:, None, None], 1)[:, 0]
        centres = torch.where(
            ((count > 0) & (span < extents.amin(1) * 0.7) & (aimed < 0.65))[:, None],
            marked + nearby * 0.35 * span[:, None],
            (extents + anywhere * (extents - span[:, None]).abs()) / 2,
        )
        angle = torch.randn_like(span) * math.radians(12) * (pictures < self.album.photos)
        return Views(pictures, centres, axes(span / PATCH, angle, torch.where(flip < 0.5, -1, 1)))


def _die_sizes(chances: Tensor) -> Tensor:
    """Their logarithms have a triangular distribution."""
    below, above = math.log(COMMONEST / SMALLEST), math.log(LARGEST / COMMONEST)
    small = SMALLEST * (chances * below * (below + above)).sqrt().exp()
    large = LARGEST / ((1 - chances) * above * (below + above)).sqrt().exp()
    return torch.where(chances < below / (below + above), small, large)


def _targets(places: Tensor, sizes: Tensor, dice: Tensor, ignored: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    cells = (torch.arange(PATCH // CELL, device=places.device) + 0.5) * CELL - PATCH / 2
    x, y, size, dice, ignored = (each[..., None, None] for each in (*places.unbind(2), sizes, dice, ignored))
    across, down = (x - cells) / size, (y - cells[:, None]) / size
    # Measured from the cell's rim, so that the cell which holds a centre is fully hot.
    gap = (across.abs() - CELL / 2 / size).relu().hypot((down.abs() - CELL / 2 / size).relu())
    heat = ((-((gap / 0.16) ** 2)).exp() * dice).amax(1)
    nearest = (across.hypot(down) + 1e4 * ~dice).argmin(1, keepdim=True)
    fields = (across * 3, down * 3, (size / USUAL_SIZE).log() * 2)
    geometry = torch.cat([field.expand_as(gap).gather(1, nearest) for field in fields], 1)
    return heat, geometry, ~((gap < 0.6) & ignored).any(1) | (heat > 0.3)
