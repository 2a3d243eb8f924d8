"""Linear layers through oneDNN, still in float32.

Torch's own choice, MKL, takes twice as long on AMD processors with AVX-512.
"""

import torch
from torch import Tensor, nn


class _Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        if input.ndim < 2 or not input.numel():
            return super().forward(input)
        return torch.ops.mkldnn._linear_pointwise(input, self.weight, self.bias, "none", [], "")


def accelerate(network: nn.Module) -> None:
    """Switch the layers that gain from it. They give no gradients afterwards."""
    if torch.backends.mkldnn.is_available() and torch.cpu.get_capabilities().get("avx512_f"):
        for part in network.modules():
            if type(part) is nn.Linear and part.weight.is_cpu and part.weight.dtype == torch.float:
                part.__class__ = _Linear
