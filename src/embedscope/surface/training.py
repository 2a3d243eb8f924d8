"""What the neural probes share: their settings, inputs and optimisers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from embedscope.checks import Array
from embedscope.config import defaults
from embedscope.devices import pick_device

BATCH = 256


@dataclass(frozen=True)
class Recipe:
    """`shared` is standardised, with dropout and one-cycle AdamW; `paper` is plain Adam."""

    probe: str
    seed: int
    width: int = defaults.WIDTH
    epochs: int = defaults.EPOCHS
    substring_pairs: int | None = None
    device: str = "auto"
    bfloat16: bool = True

    @property
    def plain(self) -> bool:
        return self.probe == "paper"

    @property
    def dtype(self) -> str:
        """Of the products in training. Without instructions for it, bfloat16 is the slower."""
        if self.probe == "linear" or not self.bfloat16:
            return "float32"
        if pick_device(self.device).type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = self.device != "mps" and torch.cpu.get_capabilities().get("avx512_bf16", False)
        return "bfloat16" if native else "float32"

    def batch_size(self, items: int) -> int:
        """Few items get smaller batches from `shared`, so that an epoch still has enough steps."""
        return BATCH if self.plain else int(np.clip(items // 48, 8, BATCH))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Train from this seed, and leave the caller's random state and gradient mode as they were."""
    devices = [torch.cuda.current_device()] if torch.cuda.is_available() else []
    with torch.random.fork_rng(devices), torch.inference_mode(False), torch.enable_grad():
        torch.manual_seed(seed)
        yield


def standardise(train: Array, *others: Array) -> list[Array]:
    """Every array in units of `train`, where a component that does not vary becomes 0."""
    mean = train.mean(0, np.float64)
    # np.std would make a float64 copy of the whole matrix.
    blocks = np.array_split(train, len(train) // 4096 + 1)
    spread = np.sqrt(sum(np.square(block - mean).sum(0) for block in blocks) / len(train))
    varies = spread > 1e-6 * np.abs(mean)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
    centred = [part - mean.astype(np.float32) for part in (train, *others)]
    return [np.multiply(part, scale.astype(np.float32), out=part) for part in centred]


class _AdamW:
    """Torch's fused kernel. Its own optimisers first import its compiler, which takes seconds."""

    def __init__(self, network: nn.Module, decay: float) -> None:
        self.weights: list[Tensor] = [w for w in network.parameters() if w.requires_grad]
        self.means, self.squares = ([torch.zeros_like(w) for w in self.weights] for _ in range(2))
        self.steps, self.decay = self.weights[0].new_zeros(()), decay

    @torch.no_grad()
    def step(self, loss: Tensor, rate: float) -> None:
        slopes = [slope.contiguous() for slope in torch.autograd.grad(loss, self.weights)]
        self.steps += 1
        torch._fused_adamw_(
            self.weights,
            slopes,
            self.means,
            self.squares,
            [],
            [self.steps] * len(slopes),
            lr=rate,
            weight_decay=self.decay,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )


def train(network: nn.Module, losses: Iterator[Tensor], steps: int, recipe: Recipe) -> None:
    """Take a step on each of the `steps` losses, which are computed as they are asked for."""
    optimiser = _AdamW(network, 0.0 if recipe.plain else 0.3)
    kind, mixed = pick_device(recipe.device).type, recipe.dtype == "bfloat16"
    # After freeing a block this large, glibc stops returning each step's memory to the system.
    torch.empty(32_000_000, dtype=torch.uint8)
    network.train()
    for step in range(steps):
        with torch.autocast(kind, torch.bfloat16, mixed):
            loss = next(losses)
        done = (step + 0.5) / steps
        optimiser.step(loss, 1e-3 if recipe.plain else 3e-3 * min(done / 0.15, (1 - done) / 0.85))
    network.eval()
