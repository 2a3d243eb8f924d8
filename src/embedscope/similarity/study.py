"""The similarity study in one call."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from embedscope.arrays import unit_length
from embedscope.checks import Array, as_array, as_strings, as_vectors, check_choice, check_count
from embedscope.config import defaults
from embedscope.config.comparison import Comparison, Variant
from embedscope.config.section import validate
from embedscope.models.lookup import join
from embedscope.similarity import baselines, clouds
from embedscope.similarity.correlation import correlate_results
from embedscope.similarity.delay import delay_distances
from embedscope.similarity.results import Result
from embedscope.similarity.splits import ends_of, files_of, number_pairs


def correlate(
    vectors: ArrayLike,
    texts: Iterable[str],
    pairs: Any,
    *,
    methods: Sequence[str] = defaults.METHODS,
    seed: int = 0,
    **settings: Any,
) -> pd.DataFrame:
    """Correlate each method's distances with the scores, and return rows of similarity.csv.

    Row i of `vectors` belongs to `texts[i]`. `pairs` has the columns text1, text2 and score, and
    may have a `split` of train, dev or test. `settings` are the keys of the config's `similarity:`
    section that describe methods, such as delays, strides and normalize.
    """
    comparison = validate(Comparison, settings | {"methods": methods})
    check_count(seed, "seed", 0)
    strings = as_strings(texts, "texts")
    table, distinct = number_pairs(_as_files(pairs), seed)
    matrix = join(strings, as_vectors(vectors, rows=len(strings)), distinct)
    comparison.check_width(matrix.shape[1], "")
    if comparison.normalize:
        matrix = unit_length(matrix)

    ends, files = ends_of(table), files_of(table)
    results = [_measure(variant, matrix, ends, files) for variant in comparison.variants(seed)]
    [cosine], _ = baselines.cosine(matrix, ends, files)
    return correlate_results(results, cosine, table, seed)[0]


def _measure(variant: Variant, vectors: Array, ends: Array, files: Array) -> Result:
    if variant.method == "delay":
        distances, numbers = delay_distances(vectors, ends, **variant.options)
    else:
        home = clouds if variant.on_clouds else baselines
        distances, numbers = getattr(home, variant.method)(vectors, ends, files, **variant.options)
    return Result(**variant.labels, distances=distances, numbers=numbers)


def _as_files(pairs: Any) -> dict[str, pd.DataFrame]:
    columns = ["text1", "text2", "score"]
    table = pd.DataFrame(pairs)
    if list(table) == [0, 1, 2]:
        table.columns = columns
    if not set(columns) <= set(table):
        raise ValueError(f"pairs must have the columns {columns}, but has {list(table)}")
    for name in columns[:2]:
        texts = as_strings(table[name], f"pairs.{name}")
        table[name] = [unicodedata.normalize("NFC", text.strip()) for text in texts]
    table["score"] = as_array(table["score"].to_numpy(), "pairs.score", 1)
    if np.ptp(table["score"]) == 0:
        raise ValueError("pairs: the scores do not vary")
    if "split" not in table:
        return {"all": table}
    for name in table["split"].unique():
        check_choice(name, "pairs.split", defaults.SPLITS)
    return dict(list(table.groupby("split")))
