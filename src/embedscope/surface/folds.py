"""Cross-validation folds that keep linked items together."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from embedscope.checks import Array


def plain_spelling(string: str) -> str:
    """What is left when case and accents are gone, as in an uncased tokenizer.

    >>> plain_spelling("Café")
    'cafe'
    """
    letters = unicodedata.normalize("NFKD", string.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)) or string


def vector_keys(vectors: Array) -> list[bytes]:
    """Equal for equal rows. Adding zero makes −0 and +0 the same."""
    return [blake2b((row + 0).tobytes(), digest_size=12).digest() for row in vectors]


def link(*keys: Sequence[Any] | Array) -> Array:
    """Each item's group, named by its first member. Items that share any key are one group.

    >>> link(["a", "a", "b", "c"], [1, 2, 2, 3])
    array([0, 0, 0, 3])
    """
    codes = [pd.factorize(pd.Series(list(key), dtype=object))[0] for key in keys]
    groups = np.arange(len(codes[0]))
    while True:
        before = groups.copy()
        for code in codes:
            known = code >= 0  # a missing key links nothing
            least = np.full(len(groups), len(groups))
            np.minimum.at(least, code[known], groups[known])
            np.minimum.at(groups, groups[known], least[code[known]])
            groups = groups[groups]
        if (groups == before).all():
            return groups


def deal(groups: Array, folds: int, seed: int) -> Array:
    """Each item's fold. Groups are shuffled, then each goes to the fold that is smallest."""
    names, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if len(names) < folds:
        raise ValueError(
            f"folds: {folds} folds need as many unrelated items, but there are only {len(names)} "
            "(equal spellings and equal vectors count once); use fewer folds or more items"
        )
    order = np.random.default_rng(seed).permutation(len(names))
    order = order[np.argsort(-sizes[order], kind="stable")]
    loads, dealt = [0] * folds, np.empty(len(names), int)
    for group in order:
        dealt[group] = fold = loads.index(min(loads))
        loads[fold] += int(sizes[group])
    return dealt[members]


def assign_folds(
    strings: Sequence[str],
    inputs: Sequence[Any],
    extra: Sequence[Sequence[Any]] = (),
    *,
    folds: int,
    seed: int,
    random: bool = False,
) -> pd.DataFrame:
    """The `group` and `fold` of each item, and whether it `leaks` across folds.

    Folds are dealt from the strings and the `extra` keys alone, so every model gets the same ones
    for a word list. Items with equal `inputs` (token ids or vectors) then join their group's
    first member. With `random`, folds ignore the groups, as the paper's do.
    """
    by_spelling = link([plain_spelling(string) for string in strings], *extra)
    groups = link(by_spelling, inputs)
    if random:
        dealt = deal(np.arange(len(strings)), folds, seed)
    else:
        dealt = deal(by_spelling, folds, seed)[groups]
        if np.bincount(dealt, minlength=folds).min() < len(strings) / folds / 2:
            dealt = deal(groups, folds, seed)
    leaks = pd.Series(dealt).groupby(groups).transform("nunique") > 1
    return pd.DataFrame({"group": groups, "fold": dealt, "leaks": leaks})
