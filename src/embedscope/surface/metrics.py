"""Metrics as functions of counts that add up over items.

A tally has a row for each block of items. Its metric takes any weighted sums of those rows, one
sum a row, so the same function gives the value and all its bootstrap replicates.
"""

import numpy as np
import pandas as pd

from embedscope.checks import Array


def tally(blocks: Array, count: int, cells: Array | int, width: int, weights: Array) -> Array:
    """A (count, width) table of the weights that fall in each block and cell."""
    return np.bincount(blocks * width + cells, weights, count * width).reshape(count, width)


def ratio(numerator: Array, denominator: Array) -> Array:
    """NaN where there is nothing to divide by."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def mean(sums: Array) -> Array:
    """From columns (total of a quantity, number of items)."""
    return ratio(sums[:, 0], sums[:, 1])


def confusion(blocks: Array, count: int, truth: Array, predicted: Array, weights: Array) -> Array:
    """For each true class: hits, then true counts, then predicted counts."""
    codes, classes = pd.factorize(truth)
    guesses = pd.Index(classes).get_indexer(predicted)
    parts = (
        (codes, weights * (codes == guesses)),
        (codes, weights),
        (guesses.clip(0), weights * (guesses >= 0)),
    )
    return np.hstack([tally(blocks, count, cells, len(classes), part) for cells, part in parts])


def _class_f1(sums: Array) -> tuple[Array, Array]:
    hits, true, predicted = np.split(sums, 3, axis=1)
    return np.nan_to_num(ratio(2 * hits, true + predicted)), true


def weighted_f1(sums: Array) -> Array:
    scores, true = _class_f1(sums)
    return ratio((scores * true).sum(1), true.sum(1))


def macro_f1(sums: Array) -> Array:
    """The mean over the classes that occur."""
    scores, true = _class_f1(sums)
    return ratio(scores.sum(1), (true > 0).sum(1))


def balanced_f1(sums: Array) -> Array:
    """Macro-F1 of two classes, as if they were equally common."""
    if sums.shape[1] != 6:
        return np.full(len(sums), np.nan)
    recalls = ratio(sums[:, :2], sums[:, 2:4])
    return (2 * recalls / (2 + recalls - recalls[:, ::-1])).mean(1)


def ranking(blocks: Array, count: int, truth: Array, ranks: Array, weights: Array) -> Array:
    """The weight of the positives at each rank, best first, then that of the negatives."""
    width = ranks.max() + 1
    return tally(blocks, count, width - 1 - ranks + width * ~truth, 2 * width, weights)


def positive_f1(sums: Array) -> Array:
    """From a ranking into the two ranks yes and no. Undefined without positives."""
    hits, misses, alarms, _ = sums.T
    return ratio(2 * hits, (2 * hits + misses + alarms) * (hits + misses > 0))


def average_precision(sums: Array) -> Array:
    positives, negatives = np.split(sums, 2, axis=1)
    precision = np.nan_to_num(ratio(positives.cumsum(1), (positives + negatives).cumsum(1)))
    return ratio((precision * positives).sum(1), positives.sum(1))


def auroc(sums: Array) -> Array:
    positives, negatives = np.split(sums, 2, axis=1)
    ahead = positives.cumsum(1) - positives / 2
    return ratio((ahead * negatives).sum(1), positives.sum(1) * negatives.sum(1))
