"""How good the best of many settings looks by luck, on few pairs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from embedscope.columns import SIMILARITY
from embedscope.similarity.results import Result
from embedscope.similarity.splits import choosing_split, scored_splits
from embedscope.similarity.statistics import spearman

SIZES = (5, 10, 20, 50, 100, 200, 500, 1000)
DRAWS = 200


def small_samples(results: Sequence[Result], pairs: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The Spearman of each method's best setting on a few random pairs, chosen on those pairs.

    `low` and `high` hold the middle 90% of the draws. A method with seeds uses its first.
    """
    split = choosing_split(pairs)
    rows, scores = scored_splits(pairs)[split], pairs["score"].to_numpy()
    rng = np.random.default_rng(seed)
    lines = []
    for size in (size for size in SIZES if size < len(rows)):
        draws = np.array([rng.choice(rows, size, replace=False) for _ in range(DRAWS)])
        for method in dict.fromkeys(result.method for result in results):
            grid = np.array([result.distances[0] for result in results if result.method == method])
            best = pd.Series(np.fmin.reduce(spearman(grid[:, draws], scores[draws])))
            lines.append((split, method, size, len(grid), *best.quantile([0.5, 0.05, 0.95])))
    return pd.DataFrame(lines, columns=SIMILARITY["small_samples"][2:])
