"""Training pictures and their marks, kept as tensors so that a whole batch of crops is cut at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vision.crops import OUTSIDE, SHRINKING
from vision.training.marks import IGNORED, NOT_A_DIE, Picture, is_die

MOST_MARKS = 80
STEEP = 0.68  # in skew


class Rows(NamedTuple):
    """The fields of many marks. Those that only pad a picture's list are neither dice nor usable."""

    x: Tensor
    y: Tensor
    size: Tensor
    face: Tensor
    design: Tensor
    skew_x: Tensor
    skew_y: Tensor
    stacked: Tensor
    body: Tensor
    upright: Tensor  # whether its crop must stay the right way up
    usable: Tensor  # as a classifier's example


class Sheets(NamedTuple):
    """Pictures in the form that an album takes."""

    pixels: Tensor  # blue, green, red and the number of the body, in one integer
    marks: Tensor  # by field, picture and mark
    shapes: Tensor  # each picture's width, height, number of marks and usual size of die


@dataclass(frozen=True)
class Views:
    """Where square crops lie in their pictures."""

    pictures: Tensor
    centres: Tensor
    axes: Tensor  # the steps in the picture for one pixel across the crop, and one down

    def seen(self, vectors: Tensor) -> Tensor:
        """Each picture's list of vectors, in its crop's pixels."""
        return (vectors[:, :, None] * self.axes[:, None]).sum(3) / self.axes.square().sum(2)[:, None]


def axes(step: Tensor, angle: Tensor, stretch: Tensor) -> Tensor:
    """A negative `stretch` mirrors the crop."""
    cos, sin = angle.cos() * step, angle.sin() * step
    return torch.stack([cos / stretch, sin / stretch, -sin, cos], 1).view(-1, 2, 2)


def draw(odds: Tensor, count: int) -> Tensor:
    bounds = odds.flatten().double().cumsum(0)
    return torch.searchsorted(bounds, (1 - torch.rand_like(bounds.new_empty(count))) * bounds[-1])


class Album:
    """The photos, then places for drawn scenes. A new scene takes the place of the oldest."""

    def __init__(
        self, photo_sets: Sequence[Sequence[Picture]], places: int, scene_side: int, device: torch.device
    ) -> None:
        photos = [photo for photos in photo_sets for photo in photos]
        self.photos, self.places, self.device = len(photos), places, device
        areas = [photo.pixels[..., 0].size for photo in photos] + [scene_side**2] * places
        self._bounds: list[int] = np.cumsum([1, *areas]).tolist()
        self._starts = torch.tensor(self._bounds, device=device)
        self._pixels = torch.empty(self._bounds[-1], dtype=torch.int32, device=device)
        self._pixels[0] = int.from_bytes(bytes(OUTSIDE), "little")
        self._corners = torch.tensor([(-1.0, -1), (1, -1), (-1, 1), (1, 1)], device=device)
        self.marks = torch.zeros(len(Rows._fields), len(areas), MOST_MARKS, device=device)
        self.shapes = torch.zeros(len(areas), 4, device=device)
        # Each set of photos is as likely as another, whatever its size.
        self.odds = torch.tensor([1 / len(photos) for photos in photo_sets for _ in photos], device=device)
        for number, photo in enumerate(photos):
            self._put(number, sheets([photo]))

    def add_scenes(self, first: int, scenes: Sheets) -> None:
        """`first` counts every scene so far."""
        self._put(self.photos + first % self.places, scenes)

    def _put(self, first: int, new: Sheets) -> None:
        stop = first + len(new.shapes)
        self._pixels[self._bounds[first] : self._bounds[stop]] = new.pixels
        self.marks[:, first:stop], self.shapes[first:stop] = new.marks, new.shapes

    def cut(self, views: Views, side: int) -> tuple[Tensor, Tensor]:
        """Crops sampled as `crops.cut` does, channels first, and the number of the body at each pixel."""
        line = torch.arange(side, device=self.device) - (side - 1) / 2
        across, down = views.axes[..., None, None].unbind(1)
        x, y = (views.centres[..., None, None] + across * line + down * line[:, None]).chunk(2, 1)
        shrinking = across.abs().sum(1, keepdim=True) <= SHRINKING * across.square().sum(1, keepdim=True)
        quarters = (self._corners[:, :, None] * views.axes[:, None]).sum(2)[..., None, None] / 4
        reach = torch.where(shrinking[:, None], quarters, self._corners[..., None, None] / 2) + 0.5
        columns, rows = (x + reach[:, :, 0]).floor_(), (y + reach[:, :, 1]).floor_()
        shares = torch.where(shrinking, 0.25, (1 - (columns - x).abs_()) * (1 - (rows - y).abs_()))

        width, height = self.shapes[views.pictures, :2, None, None].chunk(2, 1)
        inside = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
        places = rows.int() * width.int() + columns.int() + self._starts[views.pictures, None, None, None]
        samples = self._pixels.take(places * inside)[:, :, None].unsqueeze(-1).view(torch.uint8)
        planes = samples.transpose(2, 5)[..., 0]
        return (planes[:, :, :3] * shares[:, :, None]).sum(1), planes[:, 0, 3]


def sheets(pictures: Sequence[Picture]) -> Sheets:
    pixels, shapes = [], []
    marks = np.zeros((len(Rows._fields), len(pictures), MOST_MARKS), np.float32)
    marks[Rows._fields.index("size")] = 1
    for number, picture in enumerate(pictures):
        height, width = picture.pixels.shape[:2]
        bodies = np.zeros((height, width), np.uint8) if picture.bodies is None else picture.bodies
        pixels.append(np.dstack([picture.pixels, bodies]).view(np.int32).ravel())
        rows = _rows(picture)[:, :MOST_MARKS]
        marks[:, number, : rows.shape[1]] = rows
        sizes = picture.marks["size"][is_die(picture.marks)]
        shapes.append((width, height, rows.shape[1], float(np.median(sizes)) if len(sizes) else 40.0))
    return Sheets(torch.from_numpy(np.concatenate(pixels)), torch.from_numpy(marks), torch.tensor(shapes))


def _rows(picture: Picture) -> np.ndarray:
    marks, (height, width) = picture.marks, picture.pixels.shape[:2]
    x, y, size, face = (marks[field] for field in ("x", "y", "size", "face"))
    by_a_die = ((np.hypot(x - x[:, None], y - y[:, None]) < size * 1.05) & (face != NOT_A_DIE)).any(axis=1)
    # In a steep view only being uppermost tells the top face from a side.
    steep = np.where(face == NOT_A_DIE, by_a_die, ~(np.hypot(*marks["skew"].T) < STEEP))
    upright = steep & ~marks["stacked"] & (not picture.from_above)
    usable = (face != IGNORED) & (x > 0) & (y > 0) & (x < width) & (y < height)
    return np.array(
        [
            x,
            y,
            size,
            face,
            marks["design"],
            *marks["skew"].T,
            marks["stacked"],
            marks["body"],
            upright,
            usable,
        ]
    )
