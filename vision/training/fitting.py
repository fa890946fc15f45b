"""The training loop: seeded and resumable, with a progress bar."""

from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from vision.training.album import Album

RATE, MOMENTUM, DECAY = 0.012, 0.92, 0.03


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
    """A network, and how to judge it on a batch of examples."""

    def __init__(self, network: nn.Module, batch: int) -> None:
        super().__init__()
        self.network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.batch = batch

    def begin(self, album: Album) -> None:
        """Called before the first step on each album."""

    def loss(self, album: Album) -> Tensor:
        raise NotImplementedError


class Learner(nn.Module):
    """Hidden layers take orthogonalised steps (Muon), which need far fewer of them than Adam does."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.task = task
        self.hidden = [weights for weights in task.network.parameters() if weights.ndim > 1][1:-1]
        others = [each for each in task.parameters() if all(each is not layer for layer in self.hidden)]
        self.adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.velocities = [torch.zeros_like(layer) for layer in self.hidden]
        self.recent_loss = torch.zeros(())

    def step(self, album: Album, pace: float) -> None:
        self.adam.param_groups[0]["lr"] = pace * 0.2
        self.zero_grad()
        loss = self.task.loss(album)
        loss.backward()  # type: ignore[no-untyped-call]
        self.adam.step()
        with torch.no_grad():
            self.recent_loss.lerp_(loss, 0.05)
            for layer, velocity in zip(self.hidden, self.velocities, strict=True):
                assert layer.grad is not None
                velocity.lerp_(layer.grad, 1 - MOMENTUM)
                direction = _orthogonal(layer.grad.lerp(velocity, MOMENTUM).flatten(1))
                layer.mul_(1 - pace * DECAY).sub_(direction.reshape(layer.shape), alpha=pace)

    def get_extra_state(self) -> object:
        return self.adam.state_dict(), self.velocities

    def set_extra_state(self, state: tuple[dict[str, object], list[Tensor]]) -> None:
        self.adam.load_state_dict(state[0])
        self.velocities = state[1]


def fit(
    tasks: list[Task],
    albums: Callable[[range], Iterable[Album]],
    rounds: int,
    steps: int,
    seed: int,
    checkpoint: Path,
) -> None:
    """Each round takes so many steps on an album of its own."""
    learners = [Learner(task) for task in tasks]
    everything, done = nn.ModuleList(learners), 0
    if checkpoint.exists():
        state, done = torch.load(checkpoint)
        everything.load_state_dict(state)
    progress = tqdm(albums(range(done, rounds)), checkpoint.stem, rounds, initial=done, unit="round")
    for number, album in enumerate(progress, done):
        torch.manual_seed(seed * rounds + number)
        pace = RATE * min(0.5 + number / 2, 1, 1.3 * (1 - (number + 0.7) / rounds))
        for learner in learners:
            learner.task.begin(album)
            for _ in range(steps):
                learner.step(album, pace)
        progress.set_postfix(loss=" ".join(f"{each.recent_loss:.3f}" for each in learners), refresh=False)
        torch.save((everything.state_dict(), number + 1), checkpoint.with_suffix(".unfinished"))
        checkpoint.with_suffix(".unfinished").replace(checkpoint)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Roughly the nearest orthogonal matrix, by Newton-Schulz steps."""
    with low_precision():
        matrix = matrix / (matrix.norm() + 1e-9)
        for _ in range(4):
            gram = matrix @ matrix.T
            matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
