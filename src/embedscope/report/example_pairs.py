"""Single pairs: their clouds, their diagrams and the matching that gives their distance."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from embedscope.report.blocks import Chart, Part, Table
from embedscope.report.drawing import GREY, key, look
from embedscope.report.wording import percent

LARGEST = 3
TEXTS = ("first text", "second text")


def _points(axes: Any, index: int, *coordinates: Any) -> None:
    axes.plot(*coordinates, ls="", markersize=2.5, alpha=0.7, label=TEXTS[index], **look(index))


def _clouds(clouds: Any, axes: Any) -> None:
    for index, cloud in enumerate(map(np.array, clouds)):
        _points(axes, index, *np.pad(cloud, ((0, 0), (0, 2)))[:, :3].T)
    axes.locator_params(nbins=3)
    axes.tick_params(labelsize=7, pad=0)
    axes.set_box_aspect(None, zoom=1.1)


def _diagrams(matching: list[dict[str, Any]], axes: Any) -> None:
    table = pd.DataFrame(matching)
    sides = np.array([table[[f"birth{n}", f"death{n}"]].to_numpy(float) for n in (1, 2)])
    # A point without a partner goes to the nearest place on the diagonal.
    ends = np.where(np.isnan(sides), sides[::-1].mean(2, keepdims=True), sides).swapaxes(0, 1)
    # Most points lie so close to the diagonal that they part only when it is laid flat.
    for points in (sides, ends):
        points[..., 1] -= points[..., 0]
    widths = np.where(np.arange(len(ends)) < LARGEST, 1.5, 0.4)
    axes.add_collection(LineCollection(list(ends), colors="black", linewidths=widths))
    axes.axhline(0, color=GREY, linewidth=0.6)
    for index, side in enumerate(sides):
        _points(axes, index, *side.T)
    key(axes, "largest shares", color="black", linewidth=1.5)
    axes.set_position((0.22, 0, 0.72, 1))
    axes.locator_params(nbins=4)
    axes.set(xlabel="birth", ylabel="lifetime (death − birth)")


def _components(numbers: list[int] | None) -> str:
    return "the diagonal" if numbers is None else ", ".join(map(str, numbers))


def example_part(name: str, example: Mapping[str, Any]) -> Part:
    matching, label = example["matching"], f"{name}, score {example['score']:g}"
    cut = " (first 3 axes)" * (len(example["clouds"][0][0]) > 3)
    title = f"Delay clouds{cut}: {label}"
    charts = [Chart(f"clouds-{label}", title, partial(_clouds, example["clouds"]), solid=True)]
    if matching:
        title = f"H{example['homology']} diagrams and matching: {label}"
        charts.append(Chart(f"diagrams-{label}", title, partial(_diagrams, matching)))
    rows = [
        [_components(row["components1"]), _components(row["components2"]), percent(row["share"])]
        for row in matching[:LARGEST]
    ]
    header = [*(f"Components of the {text}" for text in TEXTS), "Share (%)"]
    note = "Components count from 0. Shares are of the Wasserstein matching's cost."
    text = [f"{which.capitalize()}: “{example['texts'][n]}”" for n, which in enumerate(TEXTS)]
    text.append(f"Distance {example['distance']:.3g} at {example['setting']}.")
    text += ["Both diagrams are empty."] * (not matching)
    table = Table("The largest shares of the distance", header, rows, note, labels=2)
    return Part(f"An example pair of score {example['score']:g}", text, [table], charts)
