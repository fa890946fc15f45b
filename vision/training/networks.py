"""The three networks, and their export for OpenCV."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vision.classifier import GLANCE_SIDE, OUTPUTS, STUDY_SIDE
from vision.finder import TILE


def _convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (kernel - stride + 1) // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return torch.add(features, super().forward(features))  # type: ignore[no-untyped-call]


def finder() -> nn.Module:
    """For each cell: a die's score, the offset of its centre, and the logarithm of its size."""
    head = nn.Conv2d(32, 4, 1)
    nn.init.constant_(head.get_parameter("bias")[:1], -3)
    return nn.Sequential(
        _convolution(3 * TILE**2, 24, kernel=1),
        _convolution(24, 32, 2),
        _convolution(32, 32),
        Residual(
            _convolution(32, 48, 2),
            Residual(_convolution(48, 48), _convolution(48, 48)),
            _convolution(48, 32, kernel=1),
            nn.Upsample(scale_factor=2),
        ),
        _convolution(32, 32),
        head,
    )


def glance() -> nn.Module:
    return nn.Sequential(
        _convolution(3, 16, 2),
        _convolution(16, 32, 2),
        Residual(_convolution(32, 32)),
        _convolution(32, 64, 2),
        Residual(_convolution(64, 64), _convolution(64, 64)),
        _convolution(64, 64, 2),
        *_head(64 * (GLANCE_SIDE // 16) ** 2, 128),
    )


def study() -> nn.Module:
    return nn.Sequential(
        _convolution(3, 16, 2),
        _convolution(16, 48, 2),
        Residual(_convolution(48, 48)),
        _convolution(48, 80, 2),
        Residual(_convolution(80, 80), _convolution(80, 80)),
        _convolution(80, 96, 2),
        Residual(_convolution(96, 96)),
        *_head(96 * (STUDY_SIDE // 16) ** 2, 160),
    )


def _head(inputs: int, hidden: int) -> list[nn.Module]:
    return [
        nn.Flatten(),
        nn.Linear(inputs, hidden),
        nn.BatchNorm1d(hidden),
        nn.ReLU(),
        nn.Linear(hidden, OUTPUTS),
    ]


def export(network: nn.Module, side: int | None, path: Path) -> None:
    """Write a network that takes any number of crops of this side, or else one picture of any size.

    Weights are stored as 16-bit floats, which halves the file; OpenCV widens them as it loads.
    """
    buffer, channels = io.BytesIO(), next(network.parameters()).shape[1]
    with warnings.catch_warnings():
        # The newer exporter writes operator sets that OpenCV 4.10 cannot read.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            network.eval(),
            (torch.zeros(1, channels, side or 64, side or 64),),
            buffer,  # type: ignore[arg-type]
            input_names=["pixels"],
            dynamic_axes={"pixels": {0: "count"}} if side else {"pixels": {2: "height", 3: "width"}},
            opset_version=13,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for weights in model.graph.initializer:
        if len(weights.dims) > 1:
            name, narrow = weights.name, onnx.numpy_helper.to_array(weights).astype(np.float16)
            weights.CopyFrom(onnx.numpy_helper.from_array(narrow, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    onnx.save(model, path)
