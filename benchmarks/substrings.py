"""Substring scores of held-out tokens, against running the same MLP on every joined pair."""

import numpy as np
import pandas as pd
import torch
from harness import measure, show, token_sample

from embedscope.surface import substrings
from embedscope.surface.scores import score
from embedscope.surface.training import Recipe, seeded

TRAINED, TESTED = 3000, 60


def ours(network, pairs, items):
    def work():
        asked, truth, weights = pairs.exam(items, 0)
        return asked, truth, weights, substrings.predict(network, asked)

    return work


def every_pair(network, pairs, items):
    first = torch.cat([network.item_half.weight, network.candidate_half.weight], 1)

    @torch.no_grad()
    def against_all(vector):
        joined = torch.cat([vector.expand(pairs.width, -1), network.candidates], 1)
        return network.rest(torch.addmm(network.item_half.bias, joined, first.T))[:, 0]

    return lambda: torch.cat([against_all(network.items[item]) for item in items]).numpy()


def run():
    from sklearn.metrics import average_precision_score

    tokens, strings, vectors = token_sample(TRAINED + TESTED)
    pairs = substrings.Pairs(strings, tokens.strings)
    known, tested = np.split(np.arange(len(strings)), [TRAINED])
    recipe = Recipe("paper", 0, epochs=2, device="cpu")
    with seeded(0):
        network = substrings.fit(vectors, tokens.vectors, pairs, known, recipe)
    sides = [measure(side, network, pairs, tested) for side in (ours, every_pair)]

    asked, truth, weights, odds = sides[0][0]
    columns = {"item": asked // pairs.width, "truth": truth, "weight": weights, "predicted": odds}
    scores = score(
        pd.DataFrame(columns | {"control": odds}), np.arange(len(strings)), "substring", 0
    )
    ours_said = scores.set_index("metric").loc["average_precision"]
    every = np.arange(tested[0] * pairs.width, len(strings) * pairs.width)
    proper = ~np.isin(every, pairs.equal)
    exact = average_precision_score(np.isin(every, pairs.positives)[proper], sides[1][0][proper])
    assert ours_said.low <= exact <= ours_said.high
    note = f"average precision {ours_said.value:.1%} against {exact:.1%}"
    show(f"Substring scores of {TESTED} tokens", "The MLP on every joined pair", *sides, note)
