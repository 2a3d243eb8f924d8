"""The surface study's tables."""

from typing import Any

import pandas as pd

from embedscope.report.blocks import Cell, Part, Table
from embedscope.report.measures import MEASURE, in_order, leading, measure_name, score_cell
from embedscope.report.published import published
from embedscope.report.tables import Results, groups, where
from embedscope.report.wording import count

CREDIT = "“Published” is from Table {} of Hiraoka and Okazaki (2024), where the set-up matches."
READING = [
    "Each cell holds the score, its 95% interval, the baseline (the best constant answer), the "
    "control (the same probe, trained on vectors dealt to the wrong items) and the number of items "
    "tested. ✓ marks a score whose whole interval beats both. MSE is better when lower; the other "
    "scores are percentages, better when higher."
]
SUBSTRING = (
    "Nearly every substring pair is negative, so always answering “no” has a weighted F1 close to "
    "100. F1 of the positive class, average precision and AUROC tell more, and their control shows "
    "how much comes from the candidate alone."
)
TWIN = "An untrained model has random weights: it shows what the tokenizer alone gives away."
VOCABULARIES = "† Subwords of different vocabularies are different items: these are not comparable."


def _cell(results: Results, row: Any) -> Cell:
    figure = published(row, results.run)
    return score_cell(row, *[] if figure is None else [f"published {figure:.2f}"])


def _credit(results: Results, scores: pd.DataFrame, table: int) -> list[str]:
    shown = any(published(row, results.run) is not None for row in scores.itertuples())
    return [CREDIT.format(table)] * shown


def _grid(results: Results, scores: pd.DataFrame, title: str, **options: Any) -> Table:
    measures, models = in_order(scores), results.run["models"]
    subwords = (models[model] for model in where(scores, unit="subword")["model"])
    mixed = len({model["tokenizer"] or model["source"] for model in subwords}) > 1
    rows = []
    for subject, own in groups(scores, "subject"):
        cells = {(r.question, r.direction, r.metric): _cell(results, r) for r in own.itertuples()}
        label = subject + " †" * (mixed and own["unit"].iloc[0] == "subword")
        rows.append([label, *(cells.get(measure, "") for measure in measures)])
    note = " ".join([*[VOCABULARIES] * mixed, *_credit(results, scores, 2)])
    header = ["Model and items", *(measure_name(*measure) for measure in measures)]
    return Table(title, header, rows, note, **options)


def probe_scores(results: Results) -> Part:
    scores = where(results.scores, asked=False)
    twins = any(results.run["models"][model]["weights"] == "random" for model in scores["model"])
    text = READING + [SUBSTRING] * ("substring" in set(scores["task"])) + [TWIN] * twins
    tables = [_grid(results, where(scores, featured=True), "Probe scores", name="surface")]
    if not scores["featured"].all():
        layered = where(scores, unit="word")
        tables.append(_grid(results, layered, "Every layer", name="surface-layers", folded=True))
    return Part("What probes recover", text, tables)


def generation(results: Results) -> Part:
    asked = where(results.scores, asked=True)
    probed = where(results.scores, asked=False, featured=True)
    units = list(dict.fromkeys(probed["unit"]))
    probes = list(dict.fromkeys(probed["probe"]))
    kinds = [(unit, probe) for unit in units for probe in probes]
    rows = []
    for row in asked.itertuples():
        same = where(probed, model=row.model, **{name: getattr(row, name) for name in MEASURE})
        same = same[same["words"].isin(["", row.words])]
        cells = {(other.unit, other.probe): score_cell(other) for other in same.itertuples()}
        measure = measure_name(row.question, row.direction, row.metric)
        rows.append([row.subject, measure, _cell(results, row), *(cells.get(k, "") for k in kinds)])
    header = ["Model and prompt", "Score", "Asked", *(f"{p} probe on {u}s" for u, p in kinds)]
    text = [
        "Here the model itself is asked, and the control is its answer about another word. A probe "
        "that succeeds where asking fails finds something that the model does not say. The items "
        "differ, so compare each score with its own baseline: asking uses the first words of the "
        "list, and its substring questions are half positive."
    ]
    note = " ".join(_credit(results, asked, 3))
    table = Table("Asked and probed", header, rows, note, labels=2, name="generation")
    return Part("What the model says when asked", text, [table])


def breakdown_table(scores: pd.DataFrame) -> Table:
    scores, rows = leading(scores), []
    measures = in_order(scores)
    for (subject, by, size), own in groups(scores, ["subject", "by", "bin"]):
        cells = {(r.question, r.direction, r.metric): score_cell(r) for r in own.itertuples()}
        rows.append([subject, f"{by} {count(size)}", *(cells.get(m, "") for m in measures)])
    header = ["Model and items", "Size", *(measure_name(*measure) for measure in measures)]
    return Table("Scores by size, in numbers", header, rows, labels=2, folded=True)
