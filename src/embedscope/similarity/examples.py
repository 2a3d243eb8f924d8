"""A few pairs from unlike to alike, with the clouds and the matching behind their distances."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.similarity.results import Result, select
from embedscope.similarity.splits import choosing_split, ends_of, scored_splits
from embedscope.topology.clouds import delay_embed
from embedscope.topology.inverse import explain_pair

EXAMPLES = 3


def explain_examples(
    results: Sequence[Result],
    vectors: Array,
    texts: Sequence[str],
    pairs: pd.DataFrame,
    options: Mapping[str, Any],
) -> list[dict[str, Any]]:
    """The pairs of lowest, middle and highest score, in the chosen cell and its last homology.

    The matching is the Wasserstein one, also where another distance was configured.
    """
    chosen = select(results, pairs).get("delay")
    if chosen is None or chosen.delay is None or chosen.stride is None:
        return []
    cell, persistence = (chosen.delay, chosen.stride), options["persistence"]
    metric = {key: value for key, value in options["metric"].items() if key in ("order", "ground")}
    rows, scores = scored_splits(pairs)[choosing_split(pairs)], pairs["score"].to_numpy()
    rows = rows[scores[rows].argsort(kind="stable")]
    examples = []
    for row in rows[np.unique(np.linspace(0, len(rows) - 1, EXAMPLES).astype(int))]:
        first, second = ends = ends_of(pairs)[row]
        how = {"homology": options["homology"][-1], **persistence, **metric}
        matching = explain_pair(vectors[first], vectors[second], *cell, **how)
        examples.append(
            {
                "texts": [texts[first], texts[second]],
                "score": scores[row],
                "setting": chosen.setting,
                "homology": how["homology"],
                "distance": chosen.distances[0, row],
                "clouds": delay_embed(vectors[ends], *cell, persistence["dimension"]).tolist(),
                "matching": json.loads(matching.to_json(orient="records", double_precision=15)),
            }
        )
    return examples
