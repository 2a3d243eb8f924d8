"""One fold of one task: train a probe and its control, and record what they predict."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.items import Vocabulary
from embedscope.surface import networks, ridge, substrings, targets
from embedscope.surface.training import Recipe, seeded

# Takes the vectors, and which of them each item gets.
Predictor = Callable[[Array, Array], Array]


def predict_fold(
    items: pd.DataFrame,
    vectors: Array,
    candidates: Vocabulary | None,
    task: str,
    fold: int,
    recipe: Recipe,
    labels: pd.Series | None = None,
) -> pd.DataFrame:
    """A row for each `question` put to each held-out `item`, which is a row number of `items`.

    `items` has the columns string, group and fold. The result holds the `truth`, the `predicted`
    answer, the answer of the `control`, and the `weight` of the row.
    """
    usable = np.ones(len(items), bool) if labels is None else labels.notna().to_numpy()
    held_out = items["fold"].to_numpy() == fold
    known, asked = np.flatnonzero(usable & ~held_out), np.flatnonzero(usable & held_out)
    if not len(known) or not len(asked):
        raise ValueError(f"{task}: too few items have a label to fill every fold; use fewer folds")

    strings = items["string"].tolist()
    candidates = candidates or Vocabulary(strings, vectors)
    if labels is None and task == "substring":
        rows, predict = _about_pairs(strings, candidates, known, asked, recipe)
    else:
        answers = targets.answers(task, strings) if labels is None else labels.to_frame(task)
        rows, predict = _about_items(items, answers, task, candidates, known, asked, recipe)
    shuffled = np.random.default_rng([recipe.seed, fold]).permutation(len(vectors))
    for column, order in (("predicted", np.arange(len(vectors))), ("control", shuffled)):
        with seeded(recipe.seed):
            rows[column] = predict(vectors, order)
    rows.insert(1, "string", items["string"].astype("category").array[rows["item"].to_numpy()])
    return rows


def _about_pairs(
    strings: list[str], candidates: Vocabulary, known: Array, asked: Array, recipe: Recipe
) -> tuple[pd.DataFrame, Predictor]:
    if recipe.probe == "linear":
        raise ValueError("substring: a linear probe cannot relate two vectors; use shared or paper")
    pairs = substrings.Pairs(strings, candidates.strings)
    exam, truth, weights = pairs.exam(asked, recipe.seed)
    item, candidate = np.divmod(exam, pairs.width)
    questions = pd.Categorical(candidates.strings)[candidate]
    rows = pd.DataFrame({"item": item, "question": questions, "truth": truth, "weight": weights})

    def predict(vectors: Array, order: Array) -> Array:
        network = substrings.fit(vectors[order], candidates.vectors, pairs, known, recipe)
        return substrings.predict(network, exam)

    return rows, predict


def _about_items(
    items: pd.DataFrame,
    answers: pd.DataFrame,
    task: str,
    candidates: Vocabulary,
    known: Array,
    asked: Array,
    recipe: Recipe,
) -> tuple[pd.DataFrame, Predictor]:
    lesson = targets.lesson(answers.iloc[known], balanced=task == "contains")
    applies = answers.iloc[asked].notna().to_numpy()
    item, question = np.nonzero(applies)
    rows = pd.DataFrame(
        {
            "item": asked[item],
            "question": answers.columns[question],
            "truth": answers.iloc[asked].to_numpy()[applies],
            "weight": 1.0,
        }
    )

    def predict(vectors: Array, order: Array) -> Array:
        x, queries = vectors[order[known]], vectors[order[asked]]
        if recipe.probe == "shared":
            groups = items["group"].to_numpy()[known]
            found = networks.shared(x, lesson, groups, queries, recipe)
        elif recipe.probe == "paper":
            head = class_vectors(lesson, candidates) if task == "character" else None
            found = networks.paper(x, lesson, head, queries, recipe)
        else:
            found = ridge.linear(x, lesson, queries)
        return found[applies] if lesson.classes is None else lesson.classes[found[applies]]

    return rows, predict


def class_vectors(lesson: targets.Lesson, candidates: Vocabulary) -> Array:
    """The vector of the first candidate that spells each character, or zeros."""
    first = {string: row for row, string in reversed(list(enumerate(candidates.strings)))}
    rows = np.array([first.get(character, -1) for character in np.asarray(lesson.classes)])
    return candidates.vectors[rows] * (rows >= 0)[:, None]
