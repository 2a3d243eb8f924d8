"""The substring probe: an MLP on the vectors of an item and a candidate, joined.

Its first layer is split into an item half and a candidate half, so each vector of a batch passes
through it once, however many pairs it is in. A pair is the number `item × candidates + candidate`.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn import functional

from embedscope.checks import Array
from embedscope.devices import pick_device
from embedscope.models.onednn import accelerate
from embedscope.surface.silence import live_units, skipping
from embedscope.surface.training import Recipe, standardise, train

# An item is scored against all candidates up to this many, and against a sample beyond.
SCORED_NEGATIVES = 256
CHUNK = 2048


class Pairs:
    """Which candidates are proper substrings of which items."""

    def __init__(self, strings: Sequence[str], candidates: Sequence[str]) -> None:
        self.width = len(candidates)
        rows = defaultdict(list)
        for row, candidate in enumerate(candidates):
            rows[candidate].append(row)
        sizes = set(map(len, candidates))
        inside, equal = [], []
        for item, string in enumerate(strings):
            parts = {
                string[start : start + size]
                for size in sizes
                for start in range(len(string) - size + 1)
            } - {string}
            inside += [item * self.width + row for part in parts for row in rows.get(part, ())]
            equal += [item * self.width + row for row in rows.get(string, ())]
        if not inside:
            raise ValueError(
                "substring: no candidate is a part of any item; give a vocabulary as candidates"
            )
        self.positives = np.sort(inside)
        self.equal = np.array(equal, int)
        self.taken = np.sort(inside + equal)
        self.starts = np.searchsorted(self.positives, np.arange(len(strings) + 1) * self.width)
        self.negative_counts = self.width - np.bincount(
            self.taken // self.width, None, len(strings)
        )

    def positives_of(self, items: Array) -> Array:
        spans = zip(self.starts[items], self.starts[items + 1], strict=True)
        return np.concatenate([self.positives[start:stop] for start, stop in spans])

    def negatives_among(self, pairs: Array) -> Array:
        places = np.searchsorted(self.taken, pairs).clip(max=len(self.taken) - 1)
        return pairs[self.taken[places] != pairs]

    def exam(self, items: Array, seed: int) -> tuple[Array, Array, Array]:
        """The pairs to score, their truth, and how many pairs each stands for."""
        rng = np.random.default_rng(seed)
        size = min(self.width, SCORED_NEGATIVES)
        drawn = [item * self.width + rng.choice(self.width, size, replace=False) for item in items]
        positives, negatives = self.positives_of(items), self.negatives_among(np.concatenate(drawn))
        owners = negatives // self.width
        weights = self.negative_counts[owners] / np.bincount(owners)[owners]
        truth = np.arange(len(positives) + len(negatives)) < len(positives)
        return np.r_[positives, negatives], truth, np.r_[np.ones(len(positives)), weights]


def _padded(rows: Array) -> Array:
    """Repeat rows up to a round number. oneDNN compiles a kernel for each size that it meets."""
    unit = 1 << max(len(rows).bit_length() - 4, 0)
    return np.resize(rows, math.ceil(len(rows) / unit) * unit)


class _Halves(NamedTuple):
    """For each side, the first layer's `units` on its distinct vectors, and each pair's row."""

    outputs: list[Tensor]
    rows: list[Tensor]
    units: Tensor | None = None  # all of them


class _Network(nn.Module):
    def __init__(self, items: Array, candidates: Array, recipe: Recipe) -> None:
        super().__init__()
        first, second = (math.ceil(recipe.width / n) for n in ((1, 1) if recipe.plain else (2, 8)))
        self.multiplied = 0 if recipe.plain else first // 2
        self.items, self.candidates = (nn.Buffer(torch.as_tensor(x)) for x in (items, candidates))
        self.item_half = nn.Linear(items.shape[1], first)
        self.candidate_half = nn.Linear(candidates.shape[1], first, bias=False)
        self.rest = nn.Sequential(
            nn.ReLU(True), nn.Linear(first, second), nn.ReLU(True), nn.Linear(second, 1)
        )

    def halves(self, pairs: Array) -> _Halves:
        outputs, rows = [], []
        for half, vectors, indices in zip(
            (self.item_half, self.candidate_half),
            (self.items, self.candidates),
            np.divmod(pairs, len(self.candidates)),
            strict=True,
        ):
            unique, places = np.unique(indices, return_inverse=True)
            distinct = torch.tensor(_padded(unique), device=vectors.device)
            outputs.append(half(vectors.index_select(0, distinct)))
            rows.append(torch.tensor(_padded(places), device=vectors.device))
        if self.multiplied:
            return _Halves(outputs, rows)
        units = live_units(outputs[0].detach().amax(0) + outputs[1].detach().amax(0))
        return _Halves([side.index_select(1, units) for side in outputs], rows, units)

    def forward(self, halves: _Halves, part: slice = slice(None)) -> Tensor:
        sides = zip(halves.outputs, halves.rows, strict=True)
        left, right = (outputs.index_select(0, rows[part]) for outputs, rows in sides)
        if halves.units is not None:
            weight = self.rest.get_parameter("1.weight").index_select(1, halves.units)
            return functional_call(self.rest, {"1.weight": weight}, left + right)[:, 0]
        # A match between the two sides is a product, which ReLUs are slow to learn.
        size = self.multiplied
        product = (left[:, :size] * right[:, :size]).sum(1) / math.sqrt(size)
        return self.rest(left + right)[:, 0] + product


def _batches(pairs: Pairs, known: Array, recipe: Recipe) -> list[Array]:
    """The items of each step. An epoch takes all their positives, or those of a random part."""
    counts = np.diff(pairs.starts)
    known = known[counts[known] > 0]
    if not len(known):
        raise ValueError("substring: no training item has a candidate as a part; use more items")
    share = min((recipe.substring_pairs or math.inf) / (2 * counts[known].sum()), 1)
    epoch = math.ceil(share * len(known))
    size = max(recipe.batch_size(epoch) // 4, 8)
    return [
        known[rows.numpy()]
        for _ in range(recipe.epochs)
        for rows in torch.randperm(len(known))[:epoch].split(size)
    ]


def _losses(
    network: _Network, pairs: Pairs, batches: list[Array], recipe: Recipe
) -> Iterator[Tensor]:
    """Each step has as many negatives as positives, drawn from a small pool of candidates.

    A random candidate is rarely a part of anything, so it teaches little about the item. `shared`
    takes half its negatives from other items' positives instead, and subtracts the logarithm of
    each candidate's extra share, so that the network still learns the odds against a random one.
    """
    rng, hard_share = np.random.default_rng(recipe.seed), 0 if recipe.plain else 0.5
    trained = pairs.positives_of(np.unique(np.concatenate(batches))) % pairs.width
    excess = np.bincount(trained, minlength=pairs.width) * pairs.width / len(trained)
    corrections = np.log(1 - hard_share + hard_share * excess).astype(np.float32)
    for items in batches:
        positives = pairs.positives_of(items)
        own, pool = positives % pairs.width, rng.integers(pairs.width, size=4 * len(items) + 32)
        hard = rng.random(len(own)) < hard_share
        others = np.where(hard, rng.permutation(own), rng.choice(pool, len(own)))
        asked = np.r_[positives, pairs.negatives_among(positives - own + others)]
        logits = network(network.halves(asked))[: len(asked)].float()
        logits = logits - logits.new_tensor(corrections[asked % pairs.width])
        truth = torch.arange(len(asked), device=logits.device) < len(positives)
        yield functional.binary_cross_entropy_with_logits(logits, truth.float())


def fit(vectors: Array, candidates: Array, pairs: Pairs, known: Array, recipe: Recipe) -> _Network:
    """Train on the `known` items."""
    if not recipe.plain:
        vectors = standardise(vectors[known], vectors)[1]
        items, rows = np.divmod(pairs.equal, pairs.width)
        untested = np.delete(candidates, rows[~np.isin(items, known)], axis=0)
        candidates = standardise(untested, candidates)[1] if len(untested) else candidates
    network = _Network(vectors, candidates, recipe).to(pick_device(recipe.device))
    batches = _batches(pairs, known, recipe)
    # In `shared`, looking for silent units costs more than it saves.
    with skipping(network.candidate_half, network.rest[1]) if recipe.plain else nullcontext():
        train(network, _losses(network, pairs, batches, recipe), len(batches), recipe)
    return network


@torch.no_grad()
def predict(network: _Network, asked: Array) -> Array:
    """The log-odds of each pair."""
    accelerate(network)
    halves = network.halves(asked)
    parts = [network(halves, slice(at, at + CHUNK)) for at in range(0, len(asked), CHUNK)]
    return torch.cat(parts)[: len(asked)].cpu().numpy()
