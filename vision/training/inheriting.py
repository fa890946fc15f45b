"""Starts a network from exported weights, so that training can build on an earlier run."""

from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from vision.training.fitting import Task

FILTER_NORM = 1.3  # about where the optimiser's steps and its decay balance


@torch.no_grad()
def inherit(task: Task, path: Path) -> None:
    """Layers are matched from the last. Any whose size has changed keeps its random weights."""
    graph = onnx.load(path).graph
    stored = {
        each.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(each)).float()
        for each in graph.initializer
    }
    task.network.load_state_dict(stored, strict=False)
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv" and "::" in node.input[1]]
    pairs = [pair for pair in pairwise(task.network.modules()) if isinstance(pair[1], nn.BatchNorm2d)]
    hooks = []
    for (convolution, norm), (weights, bias) in zip(pairs[::-1], folded[::-1], strict=False):
        filters = convolution.get_parameter("weight")
        rows = stored[weights].flatten(1)
        if rows.shape == filters.flatten(1).shape:
            gains = rows.norm(dim=1) / FILTER_NORM + 1e-6
            filters.copy_((rows / gains[:, None]).reshape(filters.shape))
            hooks.append(norm.register_forward_pre_hook(partial(_unfold, gains, stored[bias])))
    task.loss(np.random.default_rng(0))
    for hook in hooks:
        hook.remove()


def _unfold(gains: Tensor, bias: Tensor, norm: nn.Module, inputs: tuple[Tensor]) -> None:
    """Exporting folds each batch normalisation into its convolution. A sample batch parts them again."""
    deviation, mean = torch.std_mean(inputs[0].float(), (0, 2, 3))
    norm.get_parameter("weight").copy_(gains * deviation)
    norm.get_parameter("bias").copy_(gains * mean + bias)
