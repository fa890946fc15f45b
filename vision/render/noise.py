"""Smooth random textures, made once and sampled many times."""

from functools import cache

import cv2
import numpy as np

from vision.render.solids import Floats

SIDE = 512


@cache
def noise(roughness: float) -> Floats:
    """A tile that repeats, with mean 0 and deviation 1. Roughness 0 is fine grain; -2 is soft cloud."""
    steps = np.fft.fftfreq(SIDE)
    frequency = np.hypot(*np.meshgrid(steps, steps))
    spectrum = np.fft.fft2(np.random.default_rng(0).normal(size=(SIDE, SIDE)))
    field = np.fft.ifft2(spectrum * (frequency + 0.012) ** roughness * np.exp(-((frequency / 0.3) ** 2))).real
    return np.asarray((field - field.mean()) / field.std(), np.float32)


def noise_field(
    rng: np.random.Generator, shape: tuple[int, ...], zoom: float, roughness: float = -2, stretch: float = 1
) -> Floats:
    """A picture's worth of noise, at a random place and angle."""
    placing = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1 / zoom)
    placing[0] /= stretch
    placing[:, 2] = rng.uniform(0, SIDE, 2)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    field = cv2.warpAffine(noise(roughness), placing, shape[1::-1], flags=flags, borderMode=cv2.BORDER_WRAP)
    return np.asarray(field, np.float32)
