"""The character probes against a plain PyTorch loop, on one fold of a vocabulary sample."""

import numpy as np
import torch
from harness import measure, show
from torch import nn

import embedscope as es
from embedscope.devices import pick_device
from embedscope.surface import networks, targets
from embedscope.surface.training import Recipe, seeded

ITEMS = 15_000


def warm_up():
    torch.optim.Adam([torch.zeros(1, requires_grad=True, device=pick_device("auto"))]).step()


def ours(known, lesson, asked):
    def work():
        with seeded(0):
            return networks.shared(known, lesson, np.arange(len(known)), asked, Recipe("shared", 0))

    warm_up()
    return work


def plain_loop(known, lesson, asked):
    def one_position(x, y):
        sizes = nn.Linear(x.shape[1], 512), nn.Linear(512, 512), nn.Linear(512, len(lesson.classes))
        network = nn.Sequential(sizes[0], nn.ReLU(), sizes[1], nn.ReLU(), sizes[2]).to(device)
        optimiser = torch.optim.Adam(network.parameters(), 1e-3)
        for _ in range(10):
            for rows in torch.randperm(len(x)).split(256):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
                optimiser.step()
        return network(torch.tensor(asked, device=device)).argmax(1).cpu().numpy()

    def work():
        torch.manual_seed(0)
        columns = zip(lesson.targets.T, lesson.weights.T > 0, strict=True)
        data = ((torch.tensor(a[rows], device=device) for a in (known, y)) for y, rows in columns)
        return np.stack([one_position(*position) for position in data], axis=1)

    device = pick_device("auto")
    warm_up()
    return work


def run():
    tokens = es.vocabulary("bert-base-cased")
    rows = np.random.default_rng(0).permutation(len(tokens.strings))[:ITEMS]
    answers = targets.answers("character", [tokens.strings[row] for row in rows])
    vectors, cut = tokens.vectors[rows], ITEMS * 9 // 10
    lesson, truth = targets.lesson(answers[:cut], balanced=False), answers[cut:]
    sides = [measure(side, vectors[:cut], lesson, vectors[cut:]) for side in (ours, plain_loop)]
    mine, theirs = (((truth == lesson.classes[s[0]]).sum() / truth.count()).mean() for s in sides)
    assert mine >= theirs
    note = f"accuracy {mine:.1%} against {theirs:.1%}"
    show(f"20 positions, `shared`, {ITEMS:,} tokens", "An MLP for each position", *sides, note)
