"""Cheap changes of colour and sharpness, made afresh each time that an example is used."""

import math

import torch
from torch import Tensor
from torch.nn import functional

GLINTS = 3


def recoloured(crops: Tensor, real: Tensor) -> Tensor:
    """Real dice are few, so they are also inverted, and blurred more, lest looks give values away."""
    count, device = len(crops), crops.device
    shuffle, grey, invert, blur, focus, saturation, gain, lift, curve, grain = torch.rand(
        10, count, 1, 1, 1, device=device
    )
    real = real[:, None, None, None]
    ranks = torch.rand(count, 3, 1, 1, device=device) + 9 * (shuffle < 0.4) * _up_to(3, device)[:, None, None]
    crops = crops.gather(1, ranks.argsort(1).expand_as(crops))
    crops = torch.lerp(crops.mean(1, keepdim=True), crops, (0.6 + 0.7 * saturation) * (grey > 0.04))
    cast = 0.88 + 0.24 * torch.rand(count, 3, 1, 1, device=device)
    crops = torch.addcmul((lift * 35 - 15) / 255, crops, cast * (0.6 + 0.6 * gain) / 255).clamp_(0, 1)
    crops = torch.where(real & (invert < 0.12), 1 - crops, crops).pow_((curve * 0.6 - 0.3).exp()) * 255
    soft = functional.avg_pool2d(crops, 3, 1, 1, count_include_pad=False)
    # Below nought, this sharpens.
    crops = torch.lerp(crops, soft, (focus * 2 - 1) * (blur < 0.2 + 0.4 * real))
    return crops.addcmul_(torch.randn_like(crops), grain**6 * 5).clamp_(0, 255)


def glinting(crops: Tensor) -> Tensor:
    """Add the thin, bent reflections of a strip light, which are easily taken for pips or strokes."""
    count, side, device = len(crops), crops.shape[-1], crops.device
    length, width, angle, middle, sweep, shown = torch.rand(6, count, GLINTS, 1, 1, device=device)
    x, y = (torch.randn(2, count, GLINTS, 1, 1, device=device) * 0.13 + 0.5) * side
    across, down = _up_to(side, device) - x, _up_to(side, device)[:, None] - y
    length = (length * 2.2 - 3.6).exp() * side
    width = width * length + 0.3
    cos, sin = (angle * math.tau).cos(), (angle * math.tau).sin()
    along, over = (across * cos + down * sin) / length, (down * cos - across * sin) / width
    radius = along.hypot(over)
    from_ellipse = (radius - 1).abs() * radius / ((along / length).hypot(over / width) + 1e-6)
    on_arc = (over.atan2(along) - middle * math.tau).cos() > (0.45 + 1.3 * sweep).cos()
    lit = ((1.1 - from_ellipse).clamp(0, 1) * on_arc * (shown < 0.75)).amax(1, keepdim=True)
    strength = 0.25 + 0.6 * torch.rand(count, 1, 1, 1, device=device)
    return crops.addcmul(250 - crops, lit * strength)


def _up_to(count: int, device: torch.device) -> Tensor:
    return torch.arange(count, device=device)
