"""How the choices that the paper leaves open move the character accuracy of subwords.

The linear probe stands in for the paper's, at a thirtieth of the time.
"""

import numpy as np
import pandas as pd
from transformers import AutoModel, AutoTokenizer

import embedscope as es
from embedscope.models.sources import resolve
from embedscope.models.tokens import surfaces

MODELS = ["bert-base-uncased", "bert-base-cased", "t5-base"]
DIRECTIONS = ["forward", "backward"]


def by_position(vectors, strings):
    table = es.probe(vectors, strings, "character", probe="linear", run_folds=1, random_folds=True)
    return table.dropna(subset="position")


def means(table, weights=None):
    parts = (table[table["direction"] == direction] for direction in DIRECTIONS)
    return [np.average(part["value"], weights=weights and part[weights]) for part in parts]


def variations(name):
    folder = resolve(name).source
    tokenizer = AutoTokenizer.from_pretrained(folder)
    every = AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach().numpy()
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    spelt = list(surfaces(tokenizer, len(tokens)))
    rows = [row for row, (_, reason) in enumerate(spelt) if reason is None]
    vectors, strings = every[rows], [spelt[row][0] for row in rows]

    ours = by_position(vectors, strings)
    yield "Our choices", means(ours)
    yield "Positions weighted by their items", means(ours, "n")
    yield "Only the first five positions", means(ours[ours["position"].abs() <= 5])
    everything = [string or token for (string, _), token in zip(spelt, tokens, strict=True)]
    yield "Special and unused tokens kept", means(by_position(every[: len(tokens)], everything))
    yield "Markers kept as characters", means(by_position(vectors, [tokens[row] for row in rows]))
    forward, backward = (
        means(by_position(vectors, [pad(string, 10, "∅") for string in strings]))
        for pad in (str.ljust, str.rjust)
    )
    yield "Short items padded with a class of their own", [forward[0], backward[1]]


def gaps():
    columns = {
        name: {choice: f"{100 * a:.1f} / {100 * b:.1f}" for choice, (a, b) in variations(name)}
        for name in MODELS
    }
    return pd.DataFrame(columns).rename_axis("Forward / backward").reset_index()


if __name__ == "__main__":
    gaps().to_csv("results/reproduction/gaps.csv", index=False)
