"""The questions that a task asks about each item, and their true answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from embedscope.checks import Array

POSITIONS = [*range(1, 11), *range(-1, -11, -1)]
LETTERS = 26
# A rarer answer gets no class of its own, and always counts as wrong.
RAREST_CLASS = 1e-4


@dataclass(frozen=True)
class Lesson:
    """What a probe is trained on: (items, questions) targets and their weights.

    Without `classes`, the targets are numbers. With them, they are indices into `classes`. A
    weight of 0 means that the question is not asked of that item.
    """

    targets: Array
    weights: Array
    classes: Array | None = None


def answers(task: str, strings: Sequence[str]) -> pd.DataFrame:
    """A column for each question, missing where it does not apply to the item.

    >>> answers("character", ["to", "sea"])[["3", "-1"]].fillna("").to_numpy().tolist()
    [['', 'o'], ['a', 'a']]
    """
    if task == "length":
        return pd.DataFrame({"length": [float(len(string)) for string in strings]})
    if task == "character":
        return pd.DataFrame(
            {str(n): [character_at(string, n) for string in strings] for n in POSITIONS},
            dtype="str",
        )
    held = [set(string.lower()) for string in strings]
    counts = Counter(letter for letters in held for letter in sorted(letters) if letter.isalpha())
    common = [letter for letter, count in counts.most_common() if count < len(strings)][:LETTERS]
    if not common:
        raise ValueError("contains: no letter is in some of the items and not in others")
    return pd.DataFrame(
        {letter: ["yes" if letter in own else "no" for own in held] for letter in sorted(common)}
    )


def character_at(string: str, position: int) -> str | None:
    return string[position - (position > 0)] if abs(position) <= len(string) else None


def holds_numbers(answers: pd.DataFrame) -> bool:
    return bool(pd.api.types.is_float_dtype(answers.dtypes.iloc[0]))


def lesson(answers: pd.DataFrame, balanced: bool) -> Lesson:
    """Code the training items' answers. `balanced` gives each class of a question equal weight."""
    if holds_numbers(answers):
        targets, weights = answers.fillna(0), answers.notna()
        return Lesson(np.array(targets, np.float32), np.array(weights, np.float32))
    shares = answers.stack().value_counts(normalize=True)
    classes = shares.index[shares >= min(RAREST_CLASS, shares.max())].sort_values()
    targets = np.stack([classes.get_indexer(answers[question]) for question in answers], axis=1)
    weights = (targets >= 0).astype(np.float32)
    targets = targets.clip(0)
    if balanced:
        for column, weight in zip(targets.T, weights.T, strict=True):
            weight *= len(column) / len(classes) / np.bincount(column)[column]
    return Lesson(targets, weights, classes.to_numpy(object))
