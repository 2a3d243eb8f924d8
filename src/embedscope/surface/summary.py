"""The tables that describe one probe's pooled predictions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from embedscope.columns import BREAKDOWN, ITEMS
from embedscope.surface.scores import score

# The last bin holds all that are longer.
LAST_BINS = {"length": 12, "subwords": 5}


def breakdown(predictions: pd.DataFrame, items: pd.DataFrame, kind: str, seed: int) -> pd.DataFrame:
    """The scores by length and by number of subwords, without single positions."""
    sizes = items.assign(length=items["string"].str.len())
    parts = []
    for by in sizes.columns.intersection(list(LAST_BINS)):
        bins = sizes[by].clip(upper=LAST_BINS[by]).to_numpy()[predictions["item"]]
        for size, rows in predictions.groupby(bins):
            scores = score(rows, items["group"].to_numpy(), kind, seed)
            if by == kind == "length":
                scores["baseline"] = np.nan  # within one length, a constant is the answer itself
            parts.append(scores[scores["position"].isna()].assign(by=by, bin=size))
    return pd.concat(parts)[BREAKDOWN]


def count_items(
    predictions: pd.DataFrame, items: pd.DataFrame, listed: int, left_out: Mapping[str, int]
) -> pd.DataFrame:
    """One row of ITEMS. A tested item is `leaking` if an equal one was trained on."""
    tested = np.unique(predictions["item"])
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in sorted(left_out.items()))
    leaking = items["leaks"].to_numpy()[tested].sum()
    counts = listed, sum(left_out.values()), reasons, len(items), len(tested), leaking
    return pd.DataFrame([counts], columns=ITEMS)
