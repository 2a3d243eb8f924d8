"""The surface study in one call."""

import unicodedata
from collections.abc import Iterable
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from embedscope.checks import as_strings, as_vectors, check_choice, check_count
from embedscope.config import defaults
from embedscope.items import Vocabulary
from embedscope.surface.folds import assign_folds, vector_keys
from embedscope.surface.probing import predict_fold
from embedscope.surface.scores import label, score
from embedscope.surface.training import Recipe


def probe(
    vectors: ArrayLike,
    strings: Iterable[str],
    task: str,
    *,
    probe: str = "shared",
    folds: int = defaults.FOLDS,
    labels: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    candidates: Vocabulary | None = None,
    seed: int = 0,
    run_folds: int | None = None,
    random_folds: bool = False,
    width: int = defaults.WIDTH,
    epochs: int = defaults.EPOCHS,
    substring_pairs: int | None = None,
    device: str = "auto",
    bfloat16: bool = True,
) -> pd.DataFrame:
    """Cross-validate a probe of `vectors`, and return its scores as rows of surface.csv.

    `task` is length, substring, character or contains. With `labels`, one for each string, it is
    the name of your own property: numbers are regressed, anything else is a class, and an item
    whose label is missing is left out. Items with equal spelling (apart from case and accents),
    equal vectors or equal `groups` share a fold. `candidates` is the vocabulary that substrings
    and characters come from, by default the items. The other settings are as in the config.
    """
    items = _as_vocabulary(strings, vectors, "")
    if candidates is not None:
        if not hasattr(candidates, "strings"):
            raise ValueError("candidates must be an embedscope.Vocabulary(strings, vectors)")
        candidates = _as_vocabulary(candidates.strings, candidates.vectors, "candidates.")
    if labels is None:
        check_choice(task, "task (without labels)", defaults.PROBE_TASKS)
    check_choice(probe, "probe", get_args(defaults.Probe))
    check_count(folds, "folds", 2)
    check_count(seed, "seed", 0)
    counts = {"run_folds": run_folds, "width": width, "epochs": epochs}
    for name, count in (counts | {"substring_pairs": substring_pairs}).items():
        check_count(1 if count is None else count, name)

    count = len(items.strings)
    extra = [] if groups is None else [_as_column(groups, "groups", count).tolist()]
    keys = vector_keys(items.vectors)
    table = assign_folds(items.strings, keys, extra, folds=folds, seed=seed, random=random_folds)
    table["string"] = items.strings
    answers = None if labels is None else _as_labels(_as_column(labels, "labels", count))
    kind = task if labels is None else "property"
    recipe = Recipe(probe, seed, width, epochs, substring_pairs, device, bfloat16)
    predictions = [
        predict_fold(table, items.vectors, candidates, kind, fold, recipe, answers)
        for fold in range(folds)[:run_folds]
    ]
    scores = score(pd.concat(predictions), table["group"].to_numpy(), kind, seed)
    return label(scores, probe=probe, task=task)


def _as_vocabulary(strings: Iterable[str], vectors: ArrayLike, prefix: str) -> Vocabulary:
    texts = [unicodedata.normalize("NFC", text) for text in as_strings(strings, f"{prefix}strings")]
    return Vocabulary(texts, as_vectors(vectors, f"{prefix}vectors", np.float32, len(texts)))


def _as_column(values: Iterable[Any], name: str, count: int) -> pd.Series:
    column = pd.Series(values.tolist() if hasattr(values, "tolist") else list(values))
    if len(column) != count:
        raise ValueError(f"{name} has {len(column)} values for {count} strings")
    return column


def _as_labels(column: pd.Series) -> pd.Series:
    if column.nunique() < 2:
        raise ValueError("labels must take at least two different values")
    if not pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype("str")
    if np.isinf(column).any():
        raise ValueError("labels holds infinity")
    return column.astype(float)
