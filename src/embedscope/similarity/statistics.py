"""Rank correlations and their uncertainty, where a text may recur in many pairs.

`distances` has a row for each setting and a column for each pair; `ends` holds the two texts of
each pair. A correlation that is undefined is NaN.
"""

import math
from itertools import permutations

import numpy as np
from scipy.stats import rankdata

from embedscope.checks import Array

FEWEST_FOR_INTERVAL = 10
# Up to this many pairs, every order of the scores is tried.
MOST_FOR_EXACT_TEST = 7
CELLS_AT_ONCE = 500_000


def standard(values: Array) -> Array:
    """Mean 0 and variance 1 along the last axis."""
    centred = values - values.mean(-1, keepdims=True)
    varies = np.ptp(values, axis=-1, keepdims=True) > 0
    return centred / np.where(varies, centred.std(-1, keepdims=True), np.nan)


def standard_ranks(values: Array) -> Array:
    return standard(rankdata(values, axis=-1))


def pearson(distances: Array, scores: Array) -> Array:
    return (standard(distances) * standard(scores)).mean(-1).clip(-1, 1)


def spearman(distances: Array, scores: Array) -> Array:
    # Rounding makes equal rank orders tie exactly, whatever the order of summation.
    return pearson(rankdata(distances, axis=-1), rankdata(scores, axis=-1)).round(12)


def partial_spearman(distances: Array, scores: Array, given: Array) -> Array:
    """The correlation that is left when the ranks of `given` are regressed out of both."""
    with_given, explained = spearman(distances, given), spearman(scores, given)
    left = (1 - with_given**2) * (1 - explained**2)
    return (spearman(distances, scores) - with_given * explained) / np.sqrt(
        np.where(left > 1e-6, left, np.nan)
    )


def _apart(ends: Array) -> Array:
    """The texts numbered from 0, with a text that is paired with itself counted as two."""
    second = np.where(ends[:, 0] == ends[:, 1], -1 - ends[:, 1], ends[:, 1])
    return np.unique(np.c_[ends[:, 0], second], return_inverse=True)[1].reshape(-1, 2)


def _batches(repeats: int, pairs: int) -> list[int]:
    """Split the repeats into batches that fit the cache. Very large sets get a fifth as many."""
    repeats //= 1 if pairs <= 20_000 else 5
    size = max(CELLS_AT_ONCE // pairs, 1)
    return [min(size, repeats - done) for done in range(0, repeats, size)]


def bootstrap(distances: Array, scores: Array, ends: Array, seed: int) -> Array:
    """Replicates of each row's Spearman. Texts are reweighted, and a pair weighs their product."""
    rng, ends = np.random.default_rng(seed), _apart(ends)
    score_ties, ties = _ties(scores), [_ties(row) for row in distances]
    replicates = []
    for size in _batches(1000, len(scores)):
        weights = rng.exponential(size=(ends.max() + 1, size))[ends].prod(1)
        weights /= weights.sum(0)
        target = weights * _weighted_ranks(score_ties, weights)
        replicates.append(
            [np.einsum("pr,pr->r", _weighted_ranks(row, weights), target) for row in ties]
        )
    return np.hstack(replicates)


def _ties(values: Array) -> tuple[Array, Array, Array]:
    """The sorting order, where each run of equal values starts in it, and each value's run."""
    _, runs, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return values.argsort(), sizes.cumsum() - sizes, runs


def _weighted_ranks(ties: tuple[Array, Array, Array], weights: Array) -> Array:
    """Standardised mid-ranks under each column of weights."""
    order, starts, runs = ties
    masses = np.add.reduceat(weights[order], starts) if len(starts) < len(order) else weights[order]
    variance = (1 - np.einsum("pr,pr,pr->r", masses, masses, masses)) / 12
    ranks = masses.cumsum(0) - masses / 2 - 0.5
    return (ranks / np.sqrt(np.where(variance > 1e-12, variance, np.nan)))[runs]


def influence(distances: Array, scores: Array) -> Array:
    """To first order, how each pair pulls on each row's correlation of ranks."""
    x, y = standard_ranks(distances), standard_ranks(scores)
    return x * y - (x * y).mean(-1, keepdims=True) * (x * x + y * y) / 2


def _variances(pulls: Array, ends: Array) -> tuple[float, float, float]:
    """The variance of a sum of pulls: if independent, if linked by texts, and as bootstrapped."""
    alone = float(pulls @ pulls)
    by_text = float(np.square(np.bincount(_apart(ends).ravel(), pulls.repeat(2))).sum())
    return alone, max(by_text - alone, alone), by_text + alone


def interval(value: float, replicates: Array, pulls: Array, ends: Array) -> tuple[float, float]:
    """The 95% percentile interval, shrunk for the variance that the bootstrap overcounts.

    Product weights (Owen and Eckles 2012) count each pair's own variance three times, and the
    covariance of pairs that share a text once, as they should.
    """
    if len(ends) < FEWEST_FOR_INTERVAL or np.isnan(value):
        return math.nan, math.nan
    _, wanted, counted = _variances(pulls, ends)
    shrink = math.sqrt(wanted / counted) if counted else 1
    low, high = value + shrink * (np.quantile(replicates, [0.025, 0.975]) - np.median(replicates))
    return low, high


def correlation_interval(
    value: float, replicates: Array, pulls: Array, ends: Array
) -> tuple[float, float]:
    """Shrunk on Fisher's z scale, where the replicates are not skewed by the bound at −1."""
    centre, spread = (np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15)) for r in (value, replicates))
    low, high = np.tanh(interval(float(centre), spread, pulls, ends)).round(12)
    return low, high


def search_p_value(ranks: Array, scores: Array, ends: Array, seed: int) -> float:
    """How often shuffled scores give some row a correlation as negative as the best row's.

    `ranks` are standard ranks. Shuffling treats the pairs as independent, so its correlations are
    widened by the factor by which shared texts raise their variance.
    """
    y = standard_ranks(scores)
    observed = ranks @ y
    if len(y) <= MOST_FOR_EXACT_TEST:
        best = (ranks @ np.array(list(permutations(y))).T).min(0)
        return float(np.mean(best <= observed.min() + 1e-9))
    pulls = ranks * y - observed[:, None] / len(y)
    variances = [_variances(row, ends) for row in pulls]
    widening = np.sqrt([[linked / alone if alone else 1] for alone, linked, _ in variances])
    rng = np.random.default_rng(seed)
    shuffles = (rng.permuted(np.tile(y, (n, 1)), axis=1) for n in _batches(9999, len(y)))
    best = np.concatenate([(widening * (ranks @ batch.T)).min(0) for batch in shuffles])
    return float((1 + np.sum(best <= observed.min() + 1e-9)) / (1 + len(best)))
