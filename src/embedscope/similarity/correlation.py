"""The rows of similarity.csv, and the paired differences between methods."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.columns import SIMILARITY
from embedscope.similarity import statistics
from embedscope.similarity.results import Result, select
from embedscope.similarity.splits import IN_SAMPLE, choosing_split, ends_of, scored_splits


class Estimate(NamedTuple):
    """A Spearman correlation, or a difference of two, with what its interval needs."""

    value: Any
    replicates: Array
    pulls: Array

    def minus(self, other: Estimate) -> Estimate:
        return Estimate(*(mine - theirs for mine, theirs in zip(self, other, strict=True)))


def correlate_results(
    results: Sequence[Result], cosine: Array, pairs: pd.DataFrame, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores of every result on every split, and the differences of the selected ones."""
    splits, choosing, chosen = scored_splits(pairs), choosing_split(pairs), select(results, pairs)
    lines, differences = [], []
    for split, rows in splits.items():
        scores, ends = pairs["score"].to_numpy()[rows], ends_of(pairs)[rows]
        estimates = _estimates(results, rows, scores, ends, seed)
        for result, estimate in estimates.items():
            low, high = statistics.correlation_interval(*estimate, ends)
            selected = chosen.get(result.method) is result
            line = {"split": split, "spearman_low": low, "spearman_high": high}
            line |= {"selected": selected, "chosen_on": choosing if len(splits) > 1 else IN_SAMPLE}
            if selected and split == choosing:
                line["p_value"] = _p_value(results, result.method, rows, scores, ends, seed)
            lines.append(line | _describe(result, rows, scores, cosine))
        for one, other in combinations(chosen.values(), 2):
            gap = estimates[one].minus(estimates[other])
            numbers = gap.value, *statistics.interval(*gap, ends), len(rows)
            differences.append((None, None, split, one.method, other.method, *numbers))
    table = pd.DataFrame(lines, columns=SIMILARITY["scores"]).astype(
        {"delay": "Int64", "stride": "Int64"}
    )
    texts = {"model": "str", "pairs": "str"}
    return table.astype(texts | {"note": "str"}), pd.DataFrame(
        differences, columns=SIMILARITY["differences"]
    )


def _estimates(
    results: Sequence[Result], rows: Array, scores: Array, ends: Array, seed: int
) -> dict[Result, Estimate]:
    """Means over each result's seeds. All share their replicates' weights, so they are paired."""
    distances = np.vstack([result.distances[:, rows] for result in results])
    parts = (
        statistics.spearman(distances, scores),
        statistics.bootstrap(distances, scores, ends, seed),
        statistics.influence(distances, scores),
    )
    cuts = np.cumsum([len(result.distances) for result in results])[:-1]
    means = ([seeds.mean(0) for seeds in np.split(part, cuts)] for part in parts)
    return dict(zip(results, map(Estimate, *means, strict=True), strict=True))


def _describe(result: Result, rows: Array, scores: Array, cosine: Array) -> dict[str, Any]:
    distances = result.distances[:, rows]
    by_seed = statistics.spearman(distances, scores)
    causes = {
        "the scores do not vary": np.ptp(scores) == 0,
        "the method does not apply to these texts": np.isnan(distances).any(),
        "the distances do not vary": np.isnan(by_seed).any(),
    }
    return {
        **{name: getattr(result, name) for name in ("method", "setting", "delay", "stride")},
        "n": len(rows),
        "pearson": statistics.pearson(distances, scores).mean(),
        "spearman": by_seed.mean(),
        "partial_spearman": statistics.partial_spearman(distances, scores, cosine[rows]).mean(),
        "seeds": len(by_seed),
        "seed_sd": by_seed.std(ddof=1) if len(by_seed) > 1 else np.nan,
        "numbers": result.numbers,
        "note": next((f"undefined: {cause}" for cause, holds in causes.items() if holds), None),
    }


def _p_value(
    results: Sequence[Result], method: str, rows: Array, scores: Array, ends: Array, seed: int
) -> float:
    grid = [result.distances[:, rows] for result in results if result.method == method]
    ranks = np.array([statistics.standard_ranks(distances).mean(0) for distances in grid])
    return statistics.search_p_value(ranks[~np.isnan(ranks).any(1)], scores, ends, seed)
