"""How much the delay method owes to the order of the components, which is arbitrary."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.columns import SIMILARITY
from embedscope.similarity.delay import delay_distances
from embedscope.similarity.results import Result, select
from embedscope.similarity.splits import ends_of, scored_splits
from embedscope.similarity.statistics import spearman


def permuted(
    results: Sequence[Result],
    vectors: Array,
    pairs: pd.DataFrame,
    options: Mapping[str, Any],
    permutation: int,
    seed: int,
) -> pd.DataFrame:
    """The chosen delay cell's Spearman after one seeded shuffle of every vector's components."""
    lines = []
    if chosen := select(results, pairs).get("delay"):
        order = np.random.default_rng([seed, permutation]).permutation(vectors.shape[1])
        cell: dict[str, Any] = {"delay": chosen.delay, "stride": chosen.stride}
        distances, _ = delay_distances(vectors[:, order], ends_of(pairs), **options, **cell)
        for split, rows in scored_splits(pairs).items():
            value = spearman(distances[0, rows], pairs["score"].to_numpy()[rows])
            lines.append((split, chosen.setting, permutation, value))
    return pd.DataFrame(lines, columns=SIMILARITY["permutations"][2:])
