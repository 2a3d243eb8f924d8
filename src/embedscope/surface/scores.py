"""Scores of out-of-fold predictions, each with its interval, baseline and control."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.columns import MEASURES, PROBE
from embedscope.surface import metrics

REPLICATES = 1000
# Groups are pooled at random into at most this many blocks, which are then resampled.
BLOCKS = 500
# The ranks of a ranking's replicates are pooled into this many; its value uses them all.
RANKS = 256

# Tallies the rows by (blocks, number of blocks, predictions), and applies a metric to given sums.
Tally = Callable[[Array, int, Array], Array]
Metric = Callable[[Array], Array]


@dataclass(frozen=True)
class Estimate:
    value: float
    replicates: Array
    baseline: float
    control: float
    n: int


class Sample:
    """Some rows of predictions, and how often each replicate draws each block of groups."""

    def __init__(self, rows: pd.DataFrame, draws: Array) -> None:
        self.rows, self.draws = rows, draws
        self.truth, self.weights = rows["truth"].to_numpy(), rows["weight"].to_numpy()

    def estimate(
        self, metric: Metric, tally: Tally, constants: list[Any], coarse: Tally | None = None
    ) -> Estimate:
        """The baseline is the score of the best among the `constants`."""
        together = np.zeros(len(self.rows), int)
        predicted, control = self.rows["predicted"].to_numpy(), self.rows["control"].to_numpy()
        value, control, *baselines = (
            float(metric(tally(together, 1, guesses))[0])
            for guesses in (predicted, control, *(np.full(len(together), c) for c in constants))
        )
        sums = (coarse or tally)(self.rows["block"].to_numpy(), self.draws.shape[1], predicted)
        replicates = metric(self.draws @ sums) + value - metric(sums.sum(0, keepdims=True))
        return Estimate(value, replicates, max(baselines), control, self.rows["item"].nunique())

    def commonest(self) -> list[Any]:
        return [pd.Series(self.weights).groupby(self.truth).sum().idxmax()]

    def mean(self, quantity: Callable[[Array], Array], constants: list[Any]) -> Estimate:
        def tally(blocks: Array, count: int, guesses: Array) -> Array:
            parts = self.weights * quantity(guesses), self.weights
            return np.hstack([metrics.tally(blocks, count, 0, 1, part) for part in parts])

        return self.estimate(metrics.mean, tally, constants)

    def mse(self) -> Estimate:
        return self.mean(lambda guesses: (guesses - self.truth) ** 2, [self.truth.mean()])

    def accuracy(self) -> Estimate:
        return self.mean(lambda guesses: guesses == self.truth, self.commonest())

    def f1(self, metric: Metric, decide: Callable[[Array], Array] = np.asarray) -> Estimate:
        def tally(blocks: Array, count: int, guesses: Array) -> Array:
            return metrics.confusion(blocks, count, self.truth, decide(guesses), self.weights)

        return self.estimate(metric, tally, self.commonest())

    def positive_f1(self) -> Estimate:
        def tally(blocks: Array, count: int, odds: Array) -> Array:
            return metrics.tally(blocks, count, (odds <= 0) + 2 * ~self.truth, 4, self.weights)

        return self.estimate(metrics.positive_f1, tally, [1.0])

    def ranking(self, metric: Metric) -> Estimate:
        def tally(steps: int | None, blocks: Array, count: int, odds: Array) -> Array:
            cuts = np.unique(odds[self.truth])
            if steps and len(cuts) > steps:
                cuts = np.quantile(cuts, np.linspace(0, 1, steps))
            # A score that ties with a positive's has a rank to itself.
            ranks = np.searchsorted(cuts, odds) + np.searchsorted(cuts, odds, "right")
            return metrics.ranking(blocks, count, self.truth, ranks, self.weights)

        return self.estimate(metric, partial(tally, None), [1.0], partial(tally, RANKS))

    def questions(self) -> dict[str, Sample]:
        parts = self.rows.groupby("question", sort=False, observed=True)
        return {question: Sample(part, self.draws) for question, part in parts}


def _average(estimates: list[Estimate]) -> Estimate:
    """The unweighted mean. A replicate that drew no item for a part keeps that part's value."""
    parts = [part for part in estimates if not np.isnan(part.value)] or estimates
    value, baseline, control = np.mean([(p.value, p.baseline, p.control) for p in parts], axis=0)
    replicates = np.mean([np.nan_to_num(p.replicates, nan=p.value) for p in parts], axis=0)
    return Estimate(value, replicates, baseline, control, max(part.n for part in parts))


def _estimates(sample: Sample, kind: str) -> Iterator[tuple[str | None, int | None, str, Estimate]]:
    """Direction, position, metric and estimate of each score of this kind of task."""
    if kind == "character":
        found = {int(position): part.accuracy() for position, part in sample.questions().items()}
        for direction, sign in (("forward", 1), ("backward", -1)):
            positions = sorted((position for position in found if position * sign > 0), key=abs)
            if positions:
                yield direction, None, "accuracy", _average([found[p] for p in positions])
            yield from ((direction, p, "accuracy", found[p]) for p in positions)
    elif kind == "contains":
        letters = sample.questions().values()
        yield None, None, "macro_f1", _average([part.f1(metrics.balanced_f1) for part in letters])
    elif kind == "substring":
        yield None, None, "f1", sample.positive_f1()
        yield None, None, "average_precision", sample.ranking(metrics.average_precision)
        yield None, None, "auroc", sample.ranking(metrics.auroc)
        yield None, None, "weighted_f1", sample.f1(metrics.weighted_f1, lambda odds: odds > 0)
    elif pd.api.types.is_float_dtype(sample.truth):
        yield None, None, "mse", sample.mse()
        if kind == "length":
            yield None, None, "weighted_f1", sample.f1(metrics.weighted_f1, np.rint)
    else:
        yield None, None, "accuracy", sample.accuracy()
        yield None, None, "macro_f1", sample.f1(metrics.macro_f1)


def score(predictions: pd.DataFrame, groups: Array, kind: str, seed: int) -> pd.DataFrame:
    """The MEASURES of pooled predictions. The 95% interval is a bootstrap over `groups`.

    `kind` is a built-in task, or anything else for a property, whose answers decide its metrics.
    """
    rng = np.random.default_rng(seed)
    codes, names = pd.factorize(groups[predictions["item"].to_numpy()], sort=True)
    count = min(len(names), BLOCKS)
    rows = predictions.assign(block=(rng.permutation(len(names)) % count)[codes])
    draws = rng.multinomial(count, np.full(count, 1 / count), REPLICATES).astype(float)
    scores = []
    for direction, position, metric, found in _estimates(Sample(rows, draws), kind):
        finite = found.replicates[np.isfinite(found.replicates)]
        spread = len(finite) and found.n > 1 and count > 1
        interval = np.quantile(finite, [0.025, 0.975]) if spread else np.full(2, np.nan)
        low, high = interval.clip(0, np.inf if metric == "mse" else 1)
        numbers = found.value, low, high, found.baseline, found.control, found.n
        scores.append((direction, position, metric, *numbers))
    return pd.DataFrame(scores, columns=MEASURES).astype({"position": "Int64", "direction": "str"})


def label(scores: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """Put the columns that name the probe in front. Those not given are empty."""
    front = pd.DataFrame({name: labels.get(name) for name in PROBE}, index=scores.index)
    return pd.concat(
        [front.astype("str").assign(layer=front["layer"].astype("Int64")), scores], axis=1
    )
