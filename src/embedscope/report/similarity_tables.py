"""The similarity study's tables, each of one model on one pair set."""

import math
from itertools import combinations
from typing import Any

from embedscope.report.blocks import Cell, Table
from embedscope.report.comparisons import BETTER, METHODS, Comparison
from embedscope.report.tables import where
from embedscope.report.wording import count, interval, signed


def _spearman(row: Any) -> Cell:
    if math.isnan(row.spearman):
        return Cell("undefined", [row.note.removeprefix("undefined: ")])
    notes = [interval(row.spearman_low, row.spearman_high)]
    if row.seeds > 1:
        notes.append(f"SD {row.seed_sd:.3f}, {count(row.seeds)} seeds")
    return Cell(signed(row.spearman), notes)


def _gap(one: Comparison, method: str, other: str) -> Cell:
    difference, low, high = one.difference(method, other)
    if math.isnan(difference):
        return Cell("undefined")
    verdict = one.verdict(method, other)
    return Cell(signed(difference), [interval(low, high), verdict], verdict == BETTER)


def _search(one: Comparison, method: str) -> Cell:
    grid = where(one.scores, split=one.choosing, method=method)
    p_value = grid["p_value"].min()
    text = "undefined" if math.isnan(p_value) else f"{p_value:.2g}"
    return Cell(text, [f"best of {len(grid)}"] * (len(grid) > 1))


def methods(one: Comparison) -> Table:
    header = ["Method", "Spearman", "Minus cosine", "Pearson", "Given cosine", "p of the search"]
    rows: list[list[Cell | str]] = [
        [
            Cell(METHODS[method], [row.setting] * (row.selected and method != "cosine")),
            _spearman(row),
            _gap(one, method, "cosine") if "cosine" in set(one.chosen) - {method} else "",
            signed(row.pearson),
            "" if method == "cosine" else signed(row.partial_spearman),
            _search(one, method),
            count(row.numbers),
        ]
        for method, row in one.chosen.items()
    ]
    chosen = "in-sample" if one.split == one.choosing else f"on {one.choosing}"
    title = f"{one.name}: {count(one.reported['n'].max())} pairs ({one.split}), chosen {chosen}"
    return Table(title, [*header, "Numbers stored"], rows, name=f"similarity-{one.name}")


def differences(one: Comparison) -> Table:
    rows: list[list[Cell | str]] = [
        [METHODS[method], METHODS[other], _gap(one, method, other)]
        for method, other in combinations(one.chosen, 2)
    ]
    title, header = f"Paired differences ({one.split})", ["Method", "Against", "Difference"]
    note = "Negative means that the first method follows the scores better."
    return Table(title, header, rows, note, 2, f"differences-{one.name}", folded=True)


def equal_sizes(one: Comparison) -> Table:
    rows = [
        [clouds.setting, count(clouds.numbers), _spearman(clouds), _spearman(rival), verdict]
        for clouds, rival, verdict in one.equal_sizes
    ]
    header = ["Clouds", "Numbers stored", "Sampled clouds", "Random projection", "Projection does"]
    width = count(one.table("counts")["dimensions"].max())
    note = f"The vector itself has {width} numbers, so storing more is no compression."
    title = f"Sampled clouds and a random projection of the same size ({one.split})"
    return Table(title, header, rows, note, name=f"sizes-{one.name}")
