"""Square crops of a picture, cut the same way for training and for reading."""

from collections.abc import Sequence

import cv2
import numpy as np
import numpy.typing as npt

from vision.frame import Pixels

CONTEXT = 1.8  # a die's crop spans this many of its edges
OUTSIDE = (114, 114, 114)
SHRINKING = 0.8  # at this scale or less, a crop is averaged from the picture
LEAST_CONTRAST = 6


def placing(x: float, y: float, span: float, side: int, degrees: float = 0.0) -> npt.NDArray[np.float64]:
    """The affine map from a picture to the crop of `side` pixels that spans `span` of the picture's."""
    matrix = np.asarray(cv2.getRotationMatrix2D((float(x), float(y)), degrees, side / span), np.float64)
    matrix[:, 2] += (side - 1) / 2 - x, (side - 1) / 2 - y
    return matrix


def cut(pixels: Pixels, matrix: npt.NDArray[np.float64], side: int) -> Pixels:
    if abs(matrix[0, 0]) + abs(matrix[0, 1]) > SHRINKING:
        return cv2.warpAffine(pixels, matrix, (side, side), borderValue=OUTSIDE)
    # Sampling at twice the size and averaging is nearly as smooth as INTER_AREA, at a fixed cost.
    doubled = matrix * 2
    doubled[:, 2] += 0.5
    large = cv2.warpAffine(
        pixels, doubled, (2 * side, 2 * side), flags=cv2.INTER_NEAREST, borderValue=OUTSIDE
    )
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)


def normalised(crops: Sequence[Pixels]) -> npt.NDArray[np.float32]:
    """A batch for a network, channels first, freed of the brightness and contrast of each crop's middle."""
    batch = np.ascontiguousarray(np.stack(crops).transpose(0, 3, 1, 2)).astype(np.float32)
    margin = batch.shape[-1] // 4
    for planes, crop in zip(batch, crops, strict=True):
        mean, deviation = cv2.meanStdDev(crop[margin:-margin, margin:-margin])
        planes -= mean.astype(np.float32)[..., None]
        planes *= 1 / (float(deviation.sum()) / 3 + LEAST_CONTRAST)
    return batch
