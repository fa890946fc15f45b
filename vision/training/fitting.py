"""One network's steps of training, on a graphics card or on the processor."""

from typing import Any

import torch
from torch import Tensor, nn

from vision.training.album import Album

RATE, WARM_UP, MOMENTUM = 0.01, 300, 0.92
REHEARSALS = 3  # a card picks its algorithms in the first steps, and only then can a step be recorded


def best_device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cudnn.benchmark = True
    torch.cuda.set_stream(torch.cuda.Stream())  # type: ignore[no-untyped-call]
    return torch.device("cuda")


def low_precision(device: torch.device) -> torch.autocast:
    """16-bit floats, where the hardware has them."""
    able = device.type == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=able, cache_enabled=False)


def forward(network: nn.Module, batch: Tensor) -> list[Tensor]:
    """What each layer gives. Only the last runs at full precision."""
    *body, last = network.children()
    features = [batch.contiguous(memory_format=torch.channels_last)]
    with low_precision(batch.device):
        for layer in body:
            features.append(layer(features[-1]))
    return [*features[1:], last(features[-1].float())]


class Task(nn.Module):
    """A network with its examples. All of its parameters and buffers are saved, and trained or restored."""

    def __init__(self, network: nn.Module, album: Album, batch: int) -> None:
        super().__init__()
        self.album, self.batch = album, batch
        self.network = network.to(album.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def loss(self) -> Tensor:
        """Of a new random batch. It may not wait for a card's results, because steps are recorded."""
        raise NotImplementedError


class Learner:
    """Hidden layers take orthogonalised steps (Muon), which need far fewer of them than Adam does."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self._hidden = [weights for weights in task.network.parameters() if weights.ndim > 1][1:-1]
        self._velocities = [torch.zeros_like(layer) for layer in self._hidden]
        device = task.album.device
        self._pace, self.recent_loss = (torch.zeros((), device=device) for _ in range(2))
        self._adam = torch.optim.AdamW(
            [weights for weights in task.parameters() if all(weights is not layer for layer in self._hidden)],
            lr=self._pace.clone(),
            betas=(0.9, 0.98),
            weight_decay=0.01,
            fused=True,
            capturable=device.type == "cuda",
        )
        self._rehearsed = 0
        self._recording: torch.cuda.CUDAGraph | None = None

    def state(self) -> dict[str, Any]:
        return {"task": self.task.state_dict(), "adam": self._adam.state_dict(), "muon": self._velocities}

    def restore(self, state: dict[str, Any]) -> None:
        self.task.load_state_dict(state["task"])
        self._adam.load_state_dict(state["adam"])
        self._velocities = state["muon"]

    def learn(self, step: int, steps: int) -> None:
        pace = RATE * min((step + 1) / WARM_UP, 1, 0.002 + 1.1 * (1 - step / steps))
        self._pace.fill_(pace)
        self._adam.param_groups[0]["lr"].fill_(pace * 0.3)
        if not self._pace.is_cuda or self._rehearsed < REHEARSALS:
            self._rehearsed += 1
            self._step()
            return
        if self._recording is None:
            # Launching a step's thousand small kernels takes longer than running them.
            self._recording = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._recording):
                self._step()
        self._recording.replay()

    def _step(self) -> None:
        loss = self.task.loss()
        loss.backward()  # type: ignore[no-untyped-call]
        self._adam.step()
        with torch.no_grad():
            for layer, velocity in zip(self._hidden, self._velocities, strict=True):
                assert layer.grad is not None
                velocity.lerp_(layer.grad, 1 - MOMENTUM)
                direction = _orthogonal(layer.grad.lerp(velocity, MOMENTUM).flatten(1))
                layer.sub_((direction.reshape(layer.shape) + 0.04 * layer) * self._pace)
            self.recent_loss.lerp_(loss, 0.01)
        self.task.zero_grad()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps towards the nearest orthogonal matrix."""
    with low_precision(matrix.device):
        matrix = matrix / (matrix.norm() + 1e-9)
        for _ in range(4):
            gram = matrix @ matrix.T
            mixing = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
            matrix = torch.addmm(matrix, mixing, matrix, beta=3.4445)
    return matrix
