"""The character probes against the paper's MLPs as a plain PyTorch loop, on a vocabulary sample."""

import numpy as np
import torch
from harness import measure, show, token_sample
from torch import nn

from embedscope.devices import pick_device
from embedscope.surface import networks, targets
from embedscope.surface.probing import class_vectors
from embedscope.surface.training import Recipe, seeded

ITEMS = 15_000


def warm_up():
    layer = nn.Linear(8, 8, device=pick_device("auto"))
    layer(layer.weight).sum().backward()
    torch.optim.Adam(layer.parameters()).step()


def ours(name, known, lesson, third, asked):
    def work():
        with seeded(0):
            return getattr(networks, name)(known, lesson, third, asked, Recipe(name, 0))

    warm_up()
    return work


def plain_loop(known, lesson, characters, asked):
    def one_position(x, y):
        sizes = nn.Linear(x.shape[1], 512), nn.Linear(512, 512), nn.Linear(512, head.shape[0])
        network = nn.Sequential(sizes[0], nn.ReLU(), sizes[1], nn.ReLU(), sizes[2]).to(device)
        optimiser = torch.optim.Adam(network.parameters(), 1e-3)
        for _ in range(10):
            for rows in torch.randperm(len(x)).split(256):
                optimiser.zero_grad()
                nn.functional.cross_entropy(network(x[rows]) @ head, y[rows]).backward()
                optimiser.step()
        return (network(torch.tensor(asked, device=device)) @ head).argmax(1).cpu().numpy()

    def work():
        torch.manual_seed(0)
        columns = zip(lesson.targets.T, lesson.weights.T > 0, strict=True)
        data = ((torch.tensor(a[rows], device=device) for a in (known, y)) for y, rows in columns)
        return np.stack([one_position(*position) for position in data], axis=1)

    device = pick_device("auto")
    head = torch.tensor(characters, device=device).T
    warm_up()
    return work


def compare(tokens, strings, vectors):
    answers, cut = targets.answers("character", strings), len(strings) * 9 // 10
    lesson, truth = targets.lesson(answers[:cut], balanced=False), answers[cut:]
    known, asked, characters = vectors[:cut], vectors[cut:], class_vectors(lesson, tokens)

    def accuracy(side):
        return ((truth == lesson.classes[side[0]]).sum() / truth.count()).mean()

    peer = measure(plain_loop, known, lesson, characters, asked)
    for name, third, noise in (("shared", np.arange(cut), 0), ("paper", characters, 0.015)):
        side = measure(ours, name, known, lesson, third, asked)
        assert accuracy(side) >= accuracy(peer) - noise
        note = f"accuracy {accuracy(side):.1%} against {accuracy(peer):.1%}"
        work = f"20 positions, `{name}`, {len(strings):,} items"
        show(work, "A plain PyTorch loop", side, peer, note)


def run():
    compare(*token_sample(ITEMS))
