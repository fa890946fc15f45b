"""What lamps, lenses, sensors and codecs do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Pixels
from vision.render.noise import noise_field


def photographed(rng: Generator, picture: Pixels, size: float, harshness: float = 1.0) -> Pixels:
    """`size` is a die's edge in pixels: blur is kept to what leaves such a die readable."""
    shape = picture.shape[:2]
    cloud = noise_field(rng, shape, rng.uniform(5, 14), -2.5)
    lighting = 1 + cloud * rng.uniform(0, 0.16)
    if rng.random() < 0.2:
        lighting *= 1 - np.clip(cloud * rng.uniform(2, 20), 0, 1) * rng.uniform(0.1, 0.55)
    exposure = (
        rng.uniform(0.8, 1.25)
        if rng.random() < 0.75
        else rng.uniform(1 - 0.7 * harshness, 1 + 0.7 * harshness)
    )
    warmth = rng.normal(0.04, 0.13)
    cast = np.exp([-warmth * 1.3, rng.normal(0, 0.03), warmth * 0.7]) * exposure
    veil = rng.uniform(0, 45) * (rng.random() < 0.25)
    light = cv2.merge([lighting * float(gain) for gain in cast])
    picture = cv2.convertScaleAbs(picture * light, beta=veil)
    picture = _blurred(rng, picture, size * harshness)
    grain = np.stack([noise_field(rng, shape, rng.uniform(0.6, 1.3), 0) for _ in range(3)], axis=-1)
    grain += grain[..., :1] * rng.uniform(0, 1.5)
    picture = cv2.add(picture, grain * (rng.exponential(1.6) * harshness), dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.5)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)), -amount, 0
        )
    _, jpeg = cv2.imencode(
        ".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.uniform(96 - 55 * harshness, 96))]
    )
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


def _blurred(rng: Generator, picture: Pixels, size: float) -> Pixels:
    chance = rng.random()
    if chance < 0.08:
        kernel = np.zeros((15, 15), np.float32)
        x, y = np.clip(rng.normal(0, size * 0.03, 2), -size * 0.05, size * 0.05).round().astype(int).tolist()
        cv2.line(kernel, (7 - x, 7 - y), (7 + x, 7 + y), (1,))
        picture = cv2.filter2D(picture, -1, kernel / kernel.sum())
    return cv2.GaussianBlur(picture, (0, 0), 0.35 + size * rng.uniform(0, 0.04 if chance > 0.7 else 0.012))
