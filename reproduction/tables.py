"""Rewrite the tables of docs/results.md from the runs that run.sh keeps.

`python reproduction/tables.py` fills each `<!-- NAME -->` … `<!-- end -->` of the page.
"""

import re
from pathlib import Path

import pandas as pd

from embedscope.config.catalogue import MODELS
from embedscope.report import published
from embedscope.report.measures import formatter, measure_name
from embedscope.report.tables import groups, read_table, where
from embedscope.report.wording import interval, signed

ROOT = Path(__file__).parents[1]
PRECISION = "substring", "", "average_precision"
LEADING = [published.MEASURES[0], PRECISION, *published.MEASURES[3:]]


def markdown(rows):
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def estimate(row):
    show = formatter(row.metric)
    return f"{show(row.value)} {interval(row.low, row.high, show)}"


def one(scores, measure):
    task, direction, metric = measure
    rows = where(scores, task=task, direction=direction, metric=metric)
    [row] = rows[rows["position"].isna()].itertuples()
    return row


def beside_published(columns, measure):
    """A column for each of some named tables, and a row for each set of items of the last."""
    rows, last = [], list(columns.values())[-1]
    for (unit, model), _ in groups(last.sort_values("unit", kind="stable"), ["unit", "model"]):
        labels = {"model": model, "unit": unit, "task": measure[0]}
        found = {name: one(where(scores, **labels), measure) for name, scores in columns.items()}
        row = {"Model": model, "Unit": unit}
        if measure in published.MEASURES:
            figures = published.PROBES[MODELS[model]["source"], unit]
            row["Published"] = f"{figures[published.MEASURES.index(measure)]:.2f}"
        row |= {name: estimate(own) for name, own in found.items()}
        for name in ("baseline", "control"):
            each = (formatter(own.metric)(getattr(own, name)) for own in found.values())
            row[name.capitalize()] = " / ".join(each)
        rows.append(row)
    return rows


def counts(shared):
    return [
        {
            "Model": row.model,
            "Unit": row.unit,
            "Items": f"{row.probed:,.0f}",
            "Tested in three folds": f"{row.tested:,.0f}",
            "Leaking": f"{row.leaking / row.tested:.0%}",
        }
        for row in where(shared, task="length").sort_values("unit", kind="stable").itertuples()
    ]


def generation(paper):
    return [
        {
            "Model": row.model,
            "Published": published.GENERATION.get(MODELS[row.model]["source"], ""),
            "Ours": estimate(row),
            "Baseline": formatter(row.metric)(row.baseline),
            "n": f"{row.n:,.0f}",
        }
        for row in where(paper, task="generation", metric="weighted_f1").itertuples()
    ]


def leading(scores, keys):
    """A row for each value of `keys`, with each score's baseline in parentheses."""
    rows = []
    for labels, own in groups(scores[scores["task"] != "generation"], keys):
        row = dict(zip(map(str.capitalize, keys), labels, strict=True))
        for measure in (measure for measure in LEADING if measure[0] in set(own["task"])):
            found = one(own, measure)
            worth = formatter(found.metric)(found.baseline)
            row[measure_name(*measure)] = f"{estimate(found)} ({worth})"
        rows.append(row | {"n": f"{found.n:,.0f}"})
    return rows


def some_layers(scores):
    """The first three layers, and the ends of each third of the network."""
    layer = scores["layer"].astype(int)
    third = layer.groupby(scores["model"]).transform("max") // 3
    return scores[(layer <= 2) | (layer % third == 0)]


def methods(scores):
    """Each method's chosen setting, after the two cells of the paper."""
    rows = []
    papers = scores["setting"].isin(["delay=1,stride=8", "delay=16,stride=4"])
    shown = scores[scores["selected"] | (papers & (scores["method"] == "delay"))]
    for (model, method, setting), own in groups(shown, ["model", "method", "setting"]):
        [dev], [test] = (where(own, split=split).itertuples() for split in ("dev", "test"))
        bounds = interval(test.spearman_low, test.spearman_high)
        rows.append(
            {
                "Model": model,
                "Method": method,
                "Setting": setting.replace(",", ", ") + " (the paper's)" * (not test.selected),
                "Numbers": f"{test.numbers:,.0f}",
                "Dev": signed(dev.spearman),
                "Test": f"{signed(test.spearman)} {bounds}",
            }
        )
    return rows


def table(name, runs):
    """The rows of the table with this name."""

    def read(run, name="surface"):
        return read_table(runs / run / f"{name}.csv")

    def leaks():
        random = where(read("shared-probes"), model="bert-base-uncased").assign(folds="random")
        both = pd.concat([random, read("leak-free").assign(folds="leak-free")])
        return leading(both.sort_values("unit", kind="stable"), ["unit", "model", "folds"])

    makers = {
        "items": lambda: counts(read("shared-probes", "surface_counts")),
        "generation": lambda: generation(read("paper-probes")),
        "gaps": lambda: pd.read_csv(runs / "gaps" / "surface.csv").to_dict("records"),
        "rescaled": lambda: leading(read("rescaled"), ["model"]),
        "leaks": leaks,
        "layers": lambda: leading(some_layers(read("layers")), ["model", "layer"]),
        "stsb": lambda: methods(read("stsb", "similarity")),
        "japanese surface": lambda: leading(read("japanese"), ["unit"]),
        "japanese similarity": lambda: methods(read("japanese", "similarity")),
    }
    if name in makers:
        return makers[name]()
    task, *direction, metric = name.split()
    columns = {f"`{probe}`": read(f"{probe}-probes") for probe in ("paper", "shared")}
    return beside_published(columns, (task, "".join(direction), metric))


def fill(page, runs):
    def rewrite(found):
        try:
            return f"<!-- {found[1]} -->\n{markdown(table(found[1], runs))}<!-- end -->"
        except FileNotFoundError as error:
            print(f"Left the table '{found[1]}' as it is: there is no {error.filename}")
            return found[0]

    return re.sub(r"(?s)<!-- ([\w ]+) -->\n.*?<!-- end -->", rewrite, page)


if __name__ == "__main__":
    page = ROOT / "docs" / "results.md"
    page.write_text(fill(page.read_text("utf-8"), ROOT / "reproduction" / "scores"), "utf-8")
