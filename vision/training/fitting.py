"""The training loop: seeded, resumable, with a progress bar."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

SAVE_EVERY = 250
RATE, WARM_UP, MOMENTUM = 0.01, 300, 0.92
RATE_FROM_WEIGHTS = 0.004  # for a run that was given trained weights to refine


def low_precision() -> torch.autocast:
    """16-bit floats, where the processor has them."""
    return torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def forward(network: nn.Module, batch: Tensor) -> list[Tensor]:
    """What each layer gives. Only the last runs at full precision."""
    *body, last = network.children()
    features = [batch.contiguous(memory_format=torch.channels_last)]
    with low_precision():
        for layer in body:
            features.append(layer(features[-1]))
    return [*features[1:], last(features[-1].float())]


class Task(nn.Module):
    """A network with its examples. All of its parameters and buffers are saved, and trained or restored."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network.to(memory_format=torch.channels_last)

    def loss(self, rng: np.random.Generator) -> Tensor:
        raise NotImplementedError


def fit(task: Task, steps: int, rate: float, seed: int, checkpoint: Path, line: int = 0) -> None:
    """Hidden layers take orthogonalised steps (Muon), which need far fewer of them than Adam does."""
    hidden = [weights for weights in task.network.parameters() if weights.ndim > 1][1:-1]
    others = [weights for weights in task.parameters() if all(weights is not layer for layer in hidden)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    velocities, done, average = [torch.zeros_like(layer) for layer in hidden], 0, None
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        task.load_state_dict(saved["task"])
        adam.load_state_dict(saved["adam"])
        velocities, done = saved["velocities"], saved["done"]
    task.train()
    progress = tqdm(range(done, steps), checkpoint.stem, steps, initial=done, mininterval=2, position=line)
    for step in progress:
        pace = rate * min((step + 1) / WARM_UP, 1, 0.01 + 1.2 * (1 - step / steps))
        adam.param_groups[0]["lr"] = pace * 0.3
        loss = task.loss(np.random.default_rng([seed, step]))
        task.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        adam.step()
        _muon_step(hidden, velocities, pace)
        average = loss.item() if average is None else 0.99 * average + 0.01 * loss.item()
        progress.set_postfix(loss=f"{average:.3f}", refresh=False)
        if (step + 1) % SAVE_EVERY == 0 or step + 1 == steps:
            state = {
                "task": task.state_dict(),
                "adam": adam.state_dict(),
                "velocities": velocities,
                "done": step + 1,
            }
            torch.save(state, checkpoint.with_suffix(".unfinished"))
            checkpoint.with_suffix(".unfinished").replace(checkpoint)


@torch.no_grad()
def _muon_step(layers: Iterable[Tensor], velocities: list[Tensor], pace: float) -> None:
    for layer, velocity in zip(layers, velocities, strict=True):
        assert layer.grad is not None
        velocity.lerp_(layer.grad, 1 - MOMENTUM)
        direction = layer.grad.lerp(velocity, MOMENTUM).flatten(1)
        with low_precision():
            direction = direction / (direction.norm() + 1e-9)
            for _ in range(4):  # Newton-Schulz steps towards the nearest orthogonal matrix
                gram = direction @ direction.T
                direction = 3.4445 * direction + (2.0315 * gram @ gram - 4.775 * gram) @ direction
        layer.mul_(1 - pace * 0.04).sub_(direction.reshape(layer.shape), alpha=pace)
