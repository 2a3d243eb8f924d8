"""The similarity study's charts, each of one model on one pair set."""

from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle

from embedscope.report.blocks import Chart
from embedscope.report.comparisons import METHODS, Comparison
from embedscope.report.drawing import GREY, log_x, look, some_ticks
from embedscope.report.tables import groups, where
from embedscope.report.wording import signed

SPEARMAN = "Spearman (−1 is best)"
MOST_LABELLED = 8


def _index(method: str) -> int:
    """A method looks the same in every chart."""
    return list(METHODS).index(method)


def _rows(axes: Any, labels: list[str], left: float) -> None:
    axes.set_position((left, 0, 0.96 - left, 1))
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=SPEARMAN)
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.locator_params("x", nbins=5)


def _methods(one: Comparison, axes: Any) -> None:
    for y, (method, row) in enumerate(one.chosen.items()):
        style = look(_index(method))
        axes.hlines(y, row.spearman_low, row.spearman_high, color=style["color"])
        axes.plot(row.spearman, y, **style, markersize=6)
        if np.isnan(row.spearman):
            axes.text(0.03, y, "undefined", transform=axes.get_yaxis_transform(), va="center")
    _rows(axes, [METHODS[method] for method in one.chosen], 0.32)
    axes.set_xlim(left=-1.05)


def _heat_map(cells: pd.DataFrame, axes: Any) -> None:
    grid = cells.pivot(index="delay", columns="stride", values="spearman")
    colours = mpl.colormaps["RdBu_r"].with_extremes(bad="#bbbbbb")
    mesh = axes.pcolormesh(*(np.arange(n + 1) - 0.5 for n in grid.shape[::-1]), grid, cmap=colours)
    mesh.set_clim(-1, 1)
    if max(grid.shape) <= MOST_LABELLED:
        for (y, x), value in np.ndenumerate(grid.to_numpy()):
            text = "undef." if np.isnan(value) else signed(value, 2)
            colour = "white" if abs(value) > 0.65 else "black"
            axes.text(x, y, text, ha="center", va="center", color=colour, fontsize=8)
    else:
        axes.set_position((0.16, 0, 0.64, 1))
        axes.figure.colorbar(mesh, cax=axes.inset_axes((1.04, 0, 0.05, 1)), ticks=[-1, 0, 1])
    for row in where(cells, selected=True).itertuples():
        corner = grid.columns.get_loc(row.stride) - 0.5, grid.index.get_loc(row.delay) - 0.5
        for colour, width in (("white", 5), ("black", 2)):
            frame = Rectangle(corner, 1, 1, fill=False, edgecolor=colour, linewidth=width)
            axes.add_patch(frame).set(clip_on=False, zorder=2.9)
    axes.set_xticks(*some_ticks(list(grid.columns), 10))
    axes.set_yticks(*some_ticks(list(grid.index), 10))
    axes.set(xlabel="stride", ylabel="delay")


def _permutations(one: Comparison, shuffled: pd.DataFrame, axes: Any) -> None:
    splits = list(dict.fromkeys([one.choosing, one.split]))
    given = where(one.scores, method="delay", selected=True).set_index("split").loc[splits]
    shuffled, ys = shuffled[shuffled["split"].isin(splits)], np.arange(len(splits)) - 0.12
    axes.hlines(ys, given["spearman_low"], given["spearman_high"], color=look(0)["color"])
    axes.plot(given["spearman"], ys, ls="", markersize=6, label="the model's order", **look(0))
    ys = shuffled["split"].map(splits.index) + 0.12
    axes.plot(shuffled["spearman"], ys, ls="", fillstyle="none", label="shuffled", **look(1))
    _rows(axes, splits, 0.16)


def _small_samples(draws: pd.DataFrame, axes: Any) -> None:
    count = draws["method"].nunique()
    for place, (method, rows) in enumerate(groups(draws, "method")):
        label = f"{METHODS[method]} ({rows['settings'].iloc[0]:.0f})"
        # Side by side, so that no bar hides another.
        x, style = rows["n"] * 1.06 ** (place - (count - 1) / 2), look(_index(method))
        axes.plot(x, rows["median"], label=label, **style)
        axes.vlines(x, rows["low"], rows["high"], color=style["color"], alpha=0.5, linewidth=1)
    log_x(axes)
    axes.set_xticks(sorted(set(draws["n"])))
    axes.set(xlabel="pairs drawn", ylabel=SPEARMAN)


def _stored(scores: pd.DataFrame, axes: Any) -> None:
    for method, rows in groups(scores.sort_values("numbers"), "method"):
        style, x = look(_index(method)), rows["numbers"]
        axes.plot(x, rows["spearman"], ls="", label=METHODS[method], **style)
        if method in ("sampled", "projection"):
            # A curve joins the settings that differ only in their last number.
            for _, curve in rows.groupby(rows["setting"].str.rpartition("=")[0]):
                axes.plot(curve["numbers"], curve["spearman"], color=style["color"], linewidth=1)
        ends = rows["spearman_low"], rows["spearman_high"]
        axes.vlines(x, *ends, color=style["color"], alpha=0.3, linewidth=1)
    log_x(axes)
    axes.set(xlabel="numbers stored for a text", ylabel=SPEARMAN)


def charts(one: Comparison) -> list[Chart]:
    def chart(name: str, title: str, draw: Any, *data: Any) -> Chart:
        return Chart(f"{name}-{one.name}", f"{title}: {one.name}", partial(draw, *data))

    found = [chart("methods", f"Chosen settings ({one.split})", _methods, one)]
    for method in ("delay", "transport"):
        if len(cells := where(one.scores, split=one.choosing, method=method)) > 1:
            title = f"Spearman of the {method} grid ({one.choosing}), chosen cell framed"
            found.append(chart(f"grid-{method}", title, _heat_map, cells))
    if len(shuffled := one.table("permutations").dropna(subset="spearman")):
        title = "The chosen cell with components shuffled"
        found.append(chart("permutations", title, _permutations, one, shuffled))
    if len(draws := one.table("small_samples").dropna(subset="median")):
        title = "The best setting on few pairs"
        found.append(chart("small-samples", title, _small_samples, draws))
    if len(stored := one.reported[one.reported["numbers"] > 0].dropna(subset="spearman")):
        found.append(chart("stored", f"Every setting by size ({one.split})", _stored, stored))
    return found
