"""The surface study's curves: by position, by layer and by size."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from embedscope.report.blocks import Chart, Part
from embedscope.report.drawing import COLOURS, key, look, some_ticks
from embedscope.report.measures import METRICS, in_order, leading, measure_name
from embedscope.report.surface_tables import breakdown_table
from embedscope.report.tables import Results, groups, layer_order, where

# Lines in one chart. More could not be told apart.
MOST_LINES = len(COLOURS) - 1
SIZES = {"length": "length", "subwords": "number of subwords"}
BANDS = "Bands are 95% intervals."


def _curve(axes: Any, x: Any, rows: pd.DataFrame, index: int, label: str, *against: str) -> None:
    metric = rows["metric"].iloc[0]
    rows = rows[["value", "low", "high", *against]] * (1 if metric == "mse" else 100)
    colour = look(index)["color"]
    axes.plot(x, rows["value"], label=label, **look(index))
    axes.fill_between(x, rows["low"], rows["high"], color=colour, alpha=0.15, linewidth=0)
    for name in against:
        axes.plot(x, rows[name], color=colour, **_reference(name))
    axes.set_ylabel(METRICS[metric] + (", lower is better" if metric == "mse" else " (%)"))


def _reference(name: str) -> dict[str, Any]:
    return {"linestyle": "--" if name == "baseline" else ":", "linewidth": 1}


def _finish(axes: Any, label: str, *against: str) -> None:
    for name in against:
        key(axes, name, **_reference(name))
    axes.set_xlabel(label)
    axes.set_ylim(bottom=0)


def _positions(scores: pd.DataFrame, axes: Any) -> None:
    for index, (direction, rows) in enumerate(groups(scores, "direction")):
        x = rows["position"].abs().astype(int)
        _curve(axes, x, rows, index, direction, "baseline", "control")
    axes.set_xticks(sorted(set(scores["position"].abs())))
    _finish(axes, "position, from the front or from the back", "baseline", "control")


def positions(results: Results) -> Part:
    scores = where(results.positions, featured=True).dropna(subset="position")
    charts = [
        Chart(f"position-{subject}", f"Characters: {subject}", partial(_positions, rows))
        for subject, rows in groups(scores, "subject")
    ]
    text = f"Only words that are long enough count at a position, so late ones rest on few. {BANDS}"
    return Part("Characters by position", [text], charts=charts)


def _layers(scores: pd.DataFrame, names: Sequence[str], axes: Any) -> None:
    layers = sorted(set(scores["layer"]), key=layer_order)
    for series, rows in groups(scores, "series"):
        x = rows["layer"].map(layers.index)
        _curve(axes, x, rows, names.index(series), series, "baseline", "control")
    axes.set_xticks(*some_ticks(layers))
    _finish(axes, "layer", "baseline", "control")


def layers(results: Results) -> Part:
    scores = leading(where(results.scores, asked=False, unit="word"))
    scores = scores[scores.groupby("series")["layer"].transform("nunique") > 1]
    every, charts = list(dict.fromkeys(scores["series"])), []
    for question, direction, metric in in_order(scores):
        rows = where(scores, question=question, direction=direction, metric=metric)
        title = f"{measure_name(question, direction, metric)} by layer"
        for start in range(0, len(every), MOST_LINES):
            names = every[start : start + MOST_LINES]
            if len(shown := rows[rows["series"].isin(names)]):
                charts.append(Chart(title, title, partial(_layers, shown, names)))
    return Part("Layers", [f"Layer 0 is the embedding and −1 the last. {BANDS}"], charts=charts)


def _sizes(scores: pd.DataFrame, names: Sequence[str], by: str, axes: Any) -> None:
    for subject, rows in groups(scores, "subject"):
        _curve(axes, rows["bin"], rows, names.index(subject), subject, "control")
    axes.set_xticks(sorted(set(scores["bin"])))
    _finish(axes, SIZES[by], "control")


def sizes(results: Results) -> Part:
    scores = where(results.labelled("surface_breakdown"), featured=True, asked=False)
    every, charts = list(dict.fromkeys(scores["subject"])), []
    names = every[:MOST_LINES]
    for by, shown in groups(leading(scores[scores["subject"].isin(names)]), "by"):
        for question, direction, metric in in_order(shown):
            rows = where(shown, question=question, direction=direction, metric=metric)
            title = f"{measure_name(question, direction, metric)} by {SIZES[by]}"
            charts.append(Chart(title, title, partial(_sizes, rows, names, by)))
    text = f"The largest size also holds all longer items. {BANDS}"
    text += f" The charts show the first {MOST_LINES}; the table has all." * (names != every)
    return Part("Short and long items", [text], [breakdown_table(scores)], charts)
