import numpy as np
import pytest
import torch

from embedscope.surface.silence import skipping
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
    for layer in (network.item_half, network.rest[1]):
        layer.bias.data[rng.random(layer.out_features) < silent] = -10
    pairs = rng.choice(9 * 40, 150)

    def with_gradients(logits):
        return logits, *torch.autograd.grad(logits.square().mean(), list(network.parameters()))

    with skipping(network.candidate_half, network.rest[1]):
        halves = network.halves(pairs)
        found = with_gradients(network(halves)[: len(pairs)])
    skipped = halves.outputs[0].shape[1] < network.item_half.out_features
    assert skipped == (probe == "paper" and silent > 0)
    assert type(network.candidate_half) is torch.nn.Linear
    expected = with_gradients(joined(network, pairs))
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-4)
