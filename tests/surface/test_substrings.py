import numpy as np
import pytest
import torch

from embedscope.surface.substrings import _Network
from embedscope.surface.training import Recipe, seeded


def joined(network, pairs):
    """The same network with nothing shared or skipped."""
    items, candidates = np.divmod(pairs, len(network.candidates))
    left = network.item_half(network.items[items])
    right = network.candidate_half(network.candidates[candidates])
    size = network.multiplied
    return network.rest(left + right)[:, 0] + (left * right)[:, :size].sum(1) / (size or 1) ** 0.5


@pytest.mark.parametrize("silent", [0, 0.7, 1])
@pytest.mark.parametrize("probe", ["paper", "shared"])
def test_skipping_silent_units_changes_no_output_and_no_gradient(probe, silent):
    rng = np.random.default_rng(0)
    items, candidates = (rng.standard_normal((count, 12), np.float32) for count in (9, 40))
    with seeded(0):
        network = _Network(items, candidates, Recipe(probe, 0, width=200))
    bias = network.item_half.bias.data
    bias[rng.random(len(bias)) < silent] = -10
    pairs = rng.choice(9 * 40, 150)

    halves = network.halves(pairs)
    assert (len(halves.units) < len(bias)) == (silent > 0)
    found, expected = (
        (logits, *torch.autograd.grad(logits.square().mean(), list(network.parameters())))
        for logits in (network(halves)[: len(pairs)], joined(network, pairs))
    )
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)
