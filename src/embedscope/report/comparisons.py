"""One model on one pair set: which split is reported, and what its differences show."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from embedscope.report.tables import Results, groups, where

METHODS = {
    "delay": "delay",
    "sampled": "sampled clouds",
    "transport": "transport",
    "tsne": "t-SNE",
    "pca": "PCA",
    "projection": "random projection",
    "cosine": "cosine",
}
BETTER, UNCLEAR, WORSE = "better", "no clear difference", "worse"
AS_WELL, NEARLY = "as well or better", "within the clouds' interval"
TOO_FEW = "too few pairs to tell"


@dataclass(frozen=True)
class Comparison:
    results: Results
    model: str
    pairs: str
    scores: pd.DataFrame

    @property
    def name(self) -> str:
        return f"{self.results.model_name(self.model)} on {self.pairs}"

    def table(self, name: str) -> pd.DataFrame:
        return where(self.results.tables[f"similarity_{name}"], model=self.model, pairs=self.pairs)

    @cached_property
    def choosing(self) -> str:
        first = self.scores.iloc[0]
        return first["split"] if first["chosen_on"] == "in-sample" else first["chosen_on"]

    @cached_property
    def split(self) -> str:
        return "test" if (self.scores["split"] == "test").any() else self.choosing

    @cached_property
    def reported(self) -> pd.DataFrame:
        return where(self.scores, split=self.split)

    @property
    def in_sample(self) -> bool:
        """Whether a setting was picked from several on the pairs that report it."""
        return self.split == self.choosing and self.reported["method"].duplicated().any()

    @cached_property
    def chosen(self) -> dict[str, Any]:
        """Each method's row. One that is undefined in every setting has its first."""
        return {
            method: next(rows.sort_values("selected", ascending=False, kind="stable").itertuples())
            for method, rows in groups(self.reported, "method")
        }

    def difference(self, method: str, other: str) -> tuple[float, float, float]:
        """The first method's Spearman minus the other's, and its paired interval."""
        for row in where(self.table("differences"), split=self.split).itertuples():
            if (row.method, row.other) == (method, other):
                return row.difference, row.low, row.high
            if (row.other, row.method) == (method, other):
                return -row.difference, -row.high, -row.low
        return math.nan, math.nan, math.nan

    def verdict(self, method: str, other: str) -> str:
        _, low, high = self.difference(method, other)
        if math.isnan(low + high):
            return TOO_FEW
        return BETTER if high < 0 else WORSE if low > 0 else UNCLEAR

    @cached_property
    def equal_sizes(self) -> list[tuple[Any, Any, str]]:
        """Sampled clouds, the projection that stores as many numbers, and how that one does."""
        defined = self.reported.dropna(subset=["spearman", "numbers"])
        return [
            (clouds, rival, _projection_verdict(clouds, rival))
            for clouds in where(defined, method="sampled").itertuples()
            for rival in where(defined, method="projection", numbers=clouds.numbers).itertuples()
        ]


def _projection_verdict(clouds: Any, projection: Any) -> str:
    if math.isnan(clouds.spearman_high):
        return TOO_FEW
    if projection.spearman <= clouds.spearman:
        return AS_WELL
    return NEARLY if projection.spearman <= clouds.spearman_high else WORSE


def comparisons(results: Results) -> list[Comparison]:
    found = groups(results.tables["similarity"], ["model", "pairs"])
    return [Comparison(results, model, pairs, rows) for (model, pairs), rows in found]
