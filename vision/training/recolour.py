"""Cheap changes of colour and sharpness, made afresh each time that an example is used."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.frame import Pixels

LUMA = np.array([0.114, 0.587, 0.299])
ORDERS = [np.eye(3)[list(order)] for order in ((0, 2, 1), (1, 0, 2), (1, 2, 0), (2, 0, 1), (2, 1, 0))]


def recoloured(rng: Generator, pixels: Pixels, real: bool) -> Pixels:
    """Real dice are few, so they are also inverted and blurred, lest their look give their value away."""
    shuffle, grey, invert, blur, saturation, gain, lift, *cast = rng.random(10).tolist()
    mix = ORDERS[int(shuffle * 10)] if shuffle < 0.5 else np.eye(3)
    saturation = 0 if grey < 0.04 else 0.6 + 0.7 * saturation
    mix = (
        (mix * saturation + LUMA * (1 - saturation))
        * (0.6 + 0.6 * gain)
        * (0.88 + 0.24 * np.array(cast)[:, None])
    )
    offset = np.full((3, 1), lift * 35 - 15)
    if real and invert < 0.15:
        mix, offset = -mix, 240 - offset
    pixels = cv2.transform(pixels, np.hstack([mix, offset]))
    return cv2.GaussianBlur(pixels, (5, 5), 0.5 + 3 * blur) if real and blur < 0.2 else pixels


def glinting(rng: Generator, crop: Pixels) -> Pixels:
    """Add the thin, bent reflections of a strip light, which are easily taken for pips or strokes."""
    side, lit = len(crop), crop.copy()
    for _ in range(rng.integers(1, 5)):
        centre = (rng.normal(0.5, 0.13, 2) * side * 16).astype(int).tolist()
        axes = (np.exp(rng.uniform(-3.6, -1.4)) * rng.uniform((1, 0), 1) * side * 16).astype(int).tolist()
        start, sweep, degrees = rng.uniform((0, 50, 0), (360, 200, 360))
        cv2.ellipse(lit, centre, axes, degrees, start, start + sweep, (250, 250, 250), 1, cv2.LINE_AA, 4)
    strength = rng.uniform(0.25, 0.85)
    return cv2.addWeighted(lit, strength, crop, 1 - strength, 0)
