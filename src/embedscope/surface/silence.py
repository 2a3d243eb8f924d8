"""Leave out of the matrix products those ReLU units that are off for a whole batch.

In the paper's substring probe that is often half of them, and leaving them out is exact.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


def live_units(activity: Tensor) -> Tensor:
    """The places above zero, in order, and a few more so that oneDNN meets few sizes."""
    count = 16 * math.ceil(max(int((activity > 0).sum()), 1) / 16)
    return activity.topk(min(count, len(activity))).indices.sort().values


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(input, weight)
        return functional.linear(input, weight, bias)

    @staticmethod
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor | None, Tensor, Tensor | None]:
        input, weight = (saved.to(slope.dtype) for saved in ctx.saved_tensors)
        units = live_units(torch.maximum(slope.amax(0), -slope.amin(0)))
        live = slope.index_select(1, units)
        return (
            live @ weight[units] if ctx.needs_input_grad[0] else None,
            torch.zeros_like(weight).index_copy_(0, units, live.T @ input),
            slope.sum(0) if ctx.needs_input_grad[2] else None,
        )


class _Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return _Product.apply(input, self.weight, self.bias)


@contextmanager
def skipping(*layers: nn.Module) -> Iterator[None]:
    """Meanwhile, the backward pass of these linear layers skips outputs that have no gradient."""
    for layer in layers:
        layer.__class__ = _Linear
    try:
        yield
    finally:
        for layer in layers:
            layer.__class__ = nn.Linear
