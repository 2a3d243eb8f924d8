import copy

import pytest
import torch

from embedscope.surface.networks import DROPOUT, DotProducts, Dropout
from embedscope.surface.training import BATCH, Recipe, seeded, train


@pytest.mark.parametrize("classes", [5, BATCH + 1])
def test_the_head_gives_the_dot_products_of_a_linear_layer_in_either_order(classes):
    with seeded(0):
        vectors, hidden = torch.randn(classes, 7), torch.randn(4, 3)
        head = DotProducts(3, vectors)
    expected = torch.einsum("ie,ce->ic", hidden @ head.weight.T + head.bias, vectors)
    torch.testing.assert_close(head(hidden), expected)


def test_only_a_class_without_a_token_learns_its_vector():
    head = DotProducts(3, torch.tensor([[1.0, 2.0], [0.0, 0.0]]))
    head(torch.ones(1, 3)).sum().backward()
    assert head.learnt.grad.any(1).tolist() == [False, True]


def test_dropout_masks_differ_keep_the_mean_and_end_with_training():
    with seeded(0):
        dropout, ones = Dropout(64), torch.ones(BATCH, 64)
        first, second = dropout(ones) == 0, dropout(ones) == 0
        assert dropout(ones).mean() == pytest.approx(1, abs=0.02)
    assert first.float().mean() == pytest.approx(DROPOUT, abs=0.02)
    assert (first & second).float().mean() == pytest.approx(DROPOUT**2, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)


@pytest.mark.parametrize("native", [False, True])
def test_bfloat16_needs_the_instructions_and_the_setting(monkeypatch, native):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    assert Recipe("shared", 0, device="cpu").dtype == ("bfloat16" if native else "float32")
    assert Recipe("shared", 0, device="cpu", bfloat16=False).dtype == "float32"
    assert Recipe("linear", 0, device="cpu").dtype == "float32"


def test_the_paper_recipe_takes_the_steps_of_torchs_adam():
    with seeded(0):
        ours, x = torch.nn.Linear(3, 2), torch.randn(5, 3)
    theirs = copy.deepcopy(ours)
    losses = (ours(x).square().sum() for _ in range(200))
    train(ours, losses, 200, Recipe("paper", 0, device="cpu", bfloat16=False))
    optimiser = torch.optim.Adam(theirs.parameters(), 1e-3)
    for _ in range(200):
        optimiser.zero_grad()
        theirs(x).square().sum().backward()
        optimiser.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
