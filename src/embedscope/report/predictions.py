"""A closer look at the first few probes, from their files of predictions."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from embedscope.checks import Array
from embedscope.report.blocks import Cell, Chart, Part, Table
from embedscope.report.drawing import GREY, look
from embedscope.report.measures import question_name
from embedscope.report.tables import Results, where

# A file can hold millions of rows.
MOST_SUBJECTS = 4
EXAMPLES = 2
CURVE_POINTS = 300
LONGEST = 20


def precision_recall(truth: Array, odds: Array, weights: Array) -> tuple[Array, Array]:
    """Precision and recall at each distinct score, from the highest. A row counts as its weight.

    >>> precision_recall(np.array([True, False, True]), np.array([3, 2, 2]), np.array([1, 8, 1]))
    (array([1. , 0.2]), array([0.5, 1. ]))
    """
    _, ranks = np.unique(-odds, return_inverse=True)
    found, said = (np.bincount(ranks, part).cumsum() for part in (weights * truth, weights))
    return found / said, found / found[-1]


def _thinned(rows: pd.DataFrame, column: str) -> tuple[Array, Array]:
    precision, recall = precision_recall(*(rows[c].to_numpy() for c in ("truth", column, "weight")))
    kept = np.unique(np.searchsorted(recall, np.linspace(0, 1, CURVE_POINTS)[1:]))
    return recall[kept], precision[kept]


def _curves(curves: dict[str, tuple[Array, Array]], chance: float, axes: Any) -> None:
    for index, ((label, curve), line) in enumerate(zip(curves.items(), "-:", strict=True)):
        axes.step(*curve, line, where="pre", color=look(index)["color"], label=label)
    axes.plot([0, 1], [chance] * 2, "--", color=GREY, label="baseline")
    axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(-0.02, 1.02))


def _lengths(counts: pd.Series, axes: Any) -> None:
    truth, guess = (counts.index.get_level_values(level) for level in (0, 1))
    ends = [0, max(truth.max(), guess.max()) + 1]
    axes.plot(ends, ends, color=GREY, linewidth=0.7)
    area = 2 + 90 * counts / counts.max()
    axes.scatter(truth, guess, area, color=look(0)["color"], linewidths=0)
    axes.set(xlabel="true length", ylabel="predicted length, rounded")
    axes.locator_params(integer=True)


def _charts(probe: Any, rows: pd.DataFrame) -> list[Chart]:
    """Only summaries are kept for drawing, so that one file is in memory at a time."""
    if probe.task == "length":
        counts = rows[["truth", "predicted"]].round().clip(0, LONGEST).value_counts()
        title = f"Predicted length: {probe.subject}"
        return [Chart(title, title, partial(_lengths, counts))]
    if probe.task == "substring" and rows["truth"].any():
        curves = {"probe": _thinned(rows, "predicted"), "control": _thinned(rows, "control")}
        chance = np.average(rows["truth"], weights=rows["weight"])
        title = f"Substring precision and recall: {probe.subject}"
        return [Chart(title, title, partial(_curves, curves, chance))]
    return []


def _answer(value: Any) -> str:
    return f"{value:z.4g}" if isinstance(value, float | np.floating) else str(value)


def _examples(task: str, rows: pd.DataFrame) -> list[str]:
    """Some right answers and some wrong ones, drawn at random so that they are typical."""
    if task == "substring":
        rows = rows[rows["truth"] | (rows["predicted"] > 0)]
        said = {"truth": rows["truth"], "predicted": rows["predicted"] > 0}
        rows = rows.assign(**{name: np.where(yes, "yes", "no") for name, yes in said.items()})
    if task == "length":
        rows = rows.assign(predicted=rows["predicted"].round())
    if task == "contains":
        rows = rows[(rows["truth"] == "yes") | (rows["predicted"] == "yes")]
    if pd.api.types.is_float_dtype(rows["truth"]):
        tolerance = 0.5 if task == "length" else rows["truth"].std() / 4
        right = (rows["predicted"] - rows["truth"]).abs() <= tolerance
    else:
        right = rows["predicted"].to_numpy() == rows["truth"].to_numpy()
    about = {"character": " at {}", "substring": " holds “{}”", "contains": " holds “{}”"}
    return [
        "; ".join(
            f"“{row.string}”{about.get(task, '').format(row.question)}: {_answer(row.predicted)}"
            + f", not {_answer(row.truth)}" * wrong
            for row in part.sample(min(EXAMPLES, len(part)), random_state=0).itertuples()
        )
        or "none"
        for wrong, part in enumerate((rows[right], rows[~right]))
    ]


def predictions(results: Results) -> Part:
    probes = where(results.labelled("surface_counts"), featured=True, asked=False)
    subjects = list(dict.fromkeys(probes["subject"]))
    charts: list[Chart] = []
    examples: list[list[Cell | str]] = []
    for probe in probes[probes["subject"].isin(subjects[:MOST_SUBJECTS])].itertuples():
        if Path(probe.predictions).is_file():
            rows = pd.read_parquet(probe.predictions)
            charts += _charts(probe, rows)
            name = Cell(question_name(probe.task), [probe.subject])
            examples.append([name, *_examples(probe.task, rows)])
    text = (
        f"A dot's area grows with its number of items, and lengths stop at {LONGEST}. Substring "
        "pairs are weighted to stand for the whole vocabulary."
    )
    text += f" These are the first {MOST_SUBJECTS} rows." * (len(subjects) > MOST_SUBJECTS)
    note = (
        "Drawn at random, leaving out a correct “no”. A negative position counts from the back. A "
        "number of your own is right within a quarter of its standard deviation."
    )
    charts.sort(key=lambda chart: chart.title.split()[0])
    header = ["Task", "Right", "Wrong"]
    return Part(
        "Single predictions", [text], [Table("Examples", header, examples, note, 3)], charts
    )
