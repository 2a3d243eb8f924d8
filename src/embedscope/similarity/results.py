"""The distances that one setting of one method gives, and which setting is best."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.similarity.splits import choosing_split, scored_splits
from embedscope.similarity.statistics import pearson, spearman


@dataclass(frozen=True, eq=False)
class Result:
    """`distances` has a row for each seed. `numbers` is how many are stored for a sentence."""

    method: str
    setting: str
    distances: Array
    numbers: float
    delay: int | None = None
    stride: int | None = None


def select(results: Sequence[Result], pairs: pd.DataFrame) -> dict[str, Result]:
    """Each method's setting with the most negative Spearman, then Pearson, where they are chosen.

    A method whose correlations are all undefined has none.
    """
    rows = scored_splits(pairs)[choosing_split(pairs)]
    scores = pairs["score"].to_numpy()[rows]
    ranked = [
        ([f(result.distances[:, rows], scores).mean() for f in (spearman, pearson)], index)
        for index, result in enumerate(results)
    ]
    best: dict[str, Result] = {}
    for _, index in sorted(entry for entry in ranked if not np.isnan(entry[0][0])):
        best.setdefault(results[index].method, results[index])
    return {result.method: result for result in results if best.get(result.method) is result}
