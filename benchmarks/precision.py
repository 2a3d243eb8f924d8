"""The same probes trained with and without bfloat16 products."""

import pandas as pd
from harness import heading, row, token_sample

import embedscope as es
from embedscope.surface.training import Recipe

ITEMS = 10_000
CASES = [
    ("shared", "length", "mse"),
    ("shared", "character", "accuracy"),
    ("shared", "substring", "average_precision"),
    ("paper", "length", "mse"),
    ("paper", "substring", "average_precision"),
]


def run():
    if Recipe("shared", 0).dtype != "bfloat16":
        print("\nThis hardware has no bfloat16 instructions, so there is nothing to compare.")
        return
    tokens, strings, vectors = token_sample(ITEMS)
    options = {"candidates": tokens, "folds": 5, "run_folds": 1, "substring_pairs": 50_000}
    heading("Probe", "Score", "float32", "bfloat16")
    for probe, task, metric in CASES:
        tables = [
            es.probe(vectors, strings, task, probe=probe, bfloat16=mixed, **options)
            for mixed in (False, True)
        ]
        both = pd.concat(table[table["metric"] == metric].head(1) for table in tables)
        assert both["low"].max() <= both["value"].min() <= both["value"].max() <= both["high"].min()
        cells = (f"{r.value:.3f} [{r.low:.3f}, {r.high:.3f}]" for r in both.itertuples())
        row(f"`{probe}`", f"{task} `{metric}`", *cells)
