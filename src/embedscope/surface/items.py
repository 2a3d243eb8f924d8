"""Which items are probed, in which folds, and with which labels and candidates."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pandas as pd

from embedscope.arrays import sample
from embedscope.surface.folds import assign_folds, plain_spelling

MOST_CANDIDATES = 5000
LONGEST_CANDIDATE = 8


def labels_of(listed: pd.Series, labels: pd.Series) -> pd.Series:
    """Each item's label. An uncased vocabulary has `paris` for the label of `Paris`."""
    lowered = labels.groupby(labels.index.str.lower()).agg(["first", "nunique"])
    found = listed.map(labels).fillna(listed.map(lowered["first"][lowered["nunique"] == 1]))
    return found.astype(labels.dtype)


def choose_items(
    entries: pd.DataFrame,
    links: Sequence[pd.Series],
    *,
    folds: int,
    seed: int,
    random_folds: bool,
    max_items: int | None,
    stems: bool,
) -> pd.DataFrame:
    """The entries that are probed, with their `row` among all, `group`, `fold` and `leaks`.

    `entries` has the `listed` spelling, the `string` that the model sees, its `input`, and a reason
    to be `left_out`. Folds are dealt before any is left out, so models agree on the others.
    """
    entries = entries.iloc[sample(len(entries), max_items, seed)].rename_axis("row").reset_index()
    listed, kept = entries["listed"], entries["left_out"].isna()
    extra: list[Any] = [labels_of(listed, labels).tolist() for labels in links]
    if stems:
        from nltk.stem.snowball import EnglishStemmer

        extra.append(list(map(EnglishStemmer().stem, map(plain_spelling, listed))))
    inputs = entries["input"].where(kept).tolist()
    dealt = assign_folds(listed, inputs, extra, folds=folds, seed=seed, random=random_folds)
    return entries.drop(columns=["input", "left_out"]).join(dealt)[kept].reset_index(drop=True)


def common_parts(words: Sequence[str]) -> list[str]:
    """Candidates for a model without a vocabulary: every character, and the commonest parts."""
    counts = Counter(
        word[start : start + size]
        for word in words
        for size in range(2, LONGEST_CANDIDATE + 1)
        for start in range(len(word) - size + 1)
    )
    characters = sorted({character for word in words for character in word})
    parts = [*characters, *(part for part, _ in counts.most_common(MOST_CANDIDATES))]
    return [part for part in parts if part == part.strip()]
