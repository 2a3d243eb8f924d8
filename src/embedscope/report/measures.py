"""What each surface score is called, and whether it shows anything."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from embedscope.report.blocks import Cell
from embedscope.report.wording import amount, count, interval, percent

MEASURE = ["question", "direction", "metric"]
QUESTIONS = {
    "length": "Length",
    "substring": "Substring",
    "character": "Character",
    "contains": "Contains",
}
METRICS = {
    "mse": "MSE",
    "f1": "F1",
    "average_precision": "average precision",
    "auroc": "AUROC",
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "weighted_f1": "weighted F1",
}


def question_name(question: str) -> str:
    return QUESTIONS.get(question, question)


def measure_name(question: str, direction: str, metric: str) -> str:
    return " ".join(filter(None, [question_name(question), direction, METRICS[metric]]))


def in_order(scores: pd.DataFrame) -> list[tuple[str, str, str]]:
    """The measures in `scores`: the paper's tasks first, then the user's."""
    found = list(dict.fromkeys(scores[MEASURE].itertuples(index=False, name=None)))
    questions = [*QUESTIONS, *(question for question, _, _ in found)]
    return sorted(
        found, key=lambda m: (questions.index(m[0]), m[1] == "backward", list(METRICS).index(m[2]))
    )


def telling(scores: pd.DataFrame) -> pd.DataFrame:
    """Without substring's weighted F1, which mostly counts the pairs that are plainly negative."""
    return scores[(scores["question"] != "substring") | (scores["metric"] != "weighted_f1")]


def leading(scores: pd.DataFrame) -> pd.DataFrame:
    """One metric for each task. Average precision, unlike F1, depends on no threshold."""
    metrics = scores["metric"].isin(["mse", "average_precision", "accuracy"])
    return scores[metrics | (scores["question"] == "contains")]


def beats(row: Any) -> bool:
    """Whether the whole interval is better than both baseline and control. Without one, no."""
    if row.metric == "mse":
        return bool(row.high < row.baseline and row.high < row.control)
    return bool(row.low > row.baseline and row.low > row.control)


def formatter(metric: str) -> Callable[[float], str]:
    return amount if metric == "mse" else percent


def score_cell(row: Any, *more: str) -> Cell:
    show = formatter(row.metric)
    if pd.isna(row.value):
        return Cell(show(row.value), [f"n {count(row.n)}"])
    always_no = (row.question, row.metric) == ("substring", "weighted_f1") and not row.asked
    baseline = f"{'always no' if always_no else 'baseline'} {show(row.baseline)}"
    notes = [interval(row.low, row.high, show), *[baseline] * pd.notna(row.baseline)]
    notes.append(f"control {show(row.control)}")
    return Cell(show(row.value), [*notes, f"n {count(row.n)}", *more], beats(row))
