"""How the choices that the paper leaves open move the character accuracy of subwords.

The linear probe stands in for the paper's, at a thirtieth of the time, except where the question
is how the paper's probe trains.
"""

from pathlib import Path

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
    forward = means(by_position(vectors, [own.ljust(10, own[-1]) for own in strings]))
    backward = means(by_position(vectors, [own.rjust(10, own[0]) for own in strings]))
    yield "Short items padded with their nearest character", [forward[0], backward[1]]


def gaps():
    columns = {
        name: {choice: f"{100 * a:.1f} / {100 * b:.1f}" for choice, (a, b) in variations(name)}
        for name in MODELS
    }
    return pd.DataFrame(columns).rename_axis("Forward / backward").reset_index()


def rescaled():
    """The paper's probe on T5's table, multiplied by one number to have the spread of BERT's."""
    bert, t5 = (es.vocabulary(name) for name in ("bert-base-uncased", "t5-base"))
    factor = bert.vectors.std() / t5.vectors.std()
    options = {"probe": "paper", "run_folds": 1, "random_folds": True}
    tasks = "length", "character"
    tables = [es.probe(factor * t5.vectors, t5.strings, task, **options) for task in tasks]
    return pd.concat(tables).assign(model=f"t5-base ÷ {1 / factor:.0f}")


if __name__ == "__main__":
    for make in (gaps, rescaled):
        folder = Path(__file__).parent / "scores" / make.__name__
        folder.mkdir(parents=True, exist_ok=True)
        make().to_csv(folder / "surface.csv", index=False)
