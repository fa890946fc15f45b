"""Cheap changes of colour and sharpness, made afresh each time that an example is used."""

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional


def recoloured(crops: Tensor, real: Tensor) -> Tensor:
    """Real dice are few, so they are also inverted, lest their look give their value away."""
    count = len(crops)
    chances = torch.rand(10, count, 1, 1, 1)
    shuffle, grey, invert, saturation, gain, lift, gamma, blur, focus, grain = chances
    order = (torch.rand(count, 3, 1, 1) * (shuffle < 0.5)).argsort(dim=1, stable=True)
    crops = crops.gather(1, order.expand_as(crops)) / 255
    crops = torch.where((invert < 0.15) & real[:, None, None, None], 1 - crops, crops)
    crops = crops.mean(1, keepdim=True).lerp(crops, (0.6 + 0.7 * saturation) * (grey > 0.05))
    cast = 0.88 + 0.24 * torch.rand(count, 3, 1, 1)
    crops = (crops * ((0.6 + 0.55 * gain) * cast) + (lift * 0.12 - 0.04)).clamp(0, 1) ** (
        0.5 * gamma - 0.25
    ).exp()
    soft = _blurred(crops)
    crops = torch.where(blur < 0.08, _blurred(soft), crops.lerp(soft, (1.7 * focus - 0.7) * (blur < 0.45)))
    return torch.addcmul(crops, torch.randn_like(crops), 0.025 * grain**4).clamp_(0, 1).mul_(255)


def _blurred(crops: Tensor) -> Tensor:
    padded = functional.pad(crops, (1, 1, 1, 1), "replicate")
    rows = padded[..., :-2] + padded[..., 1:-1] + padded[..., 2:]
    return (rows[..., :-2, :] + rows[..., 1:-1, :] + rows[..., 2:, :]) / 9


def glints(rng: Generator, side: int, count: int) -> Tensor:
    """Masks of the thin, bent reflections of a strip light, which are easily taken for pips or strokes."""
    masks = np.zeros((count, side, side), np.uint8)
    for mask in masks:
        for _ in range(rng.integers(1, 5)):
            centre = (rng.normal(0.5, 0.13, 2) * side * 16).astype(int).tolist()
            axes = (np.exp(rng.uniform(-3.6, -1.4)) * rng.uniform((1, 0), 1) * side * 16).astype(int).tolist()
            start, sweep, degrees = rng.uniform((0, 50, 0), (360, 200, 360))
            cv2.ellipse(
                mask, centre, axes, degrees, start, start + sweep, (rng.uniform(60, 220),), 1, cv2.LINE_AA, 4
            )
    return torch.from_numpy(masks[:, None] / np.float32(255))
