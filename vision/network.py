"""Runs trained weights through OpenCV."""

from pathlib import Path

import cv2
import numpy as np
import numpy.typing as npt

WEIGHTS = Path(__file__).with_name("weights")

Floats = npt.NDArray[np.float32]


class Network:
    def __init__(self, path: Path) -> None:
        # From bytes, because OpenCV cannot open every path that Python can.
        self._net = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))

    def __call__(self, batch: Floats) -> Floats:
        self._net.setInput(batch)
        return np.array(self._net.forward(), np.float32)
