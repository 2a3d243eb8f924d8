"""Planted runs: tables with known numbers, written as CSV and read as the report reads them."""

import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from embedscope.config.section import validate
from embedscope.config.settings import Settings
from embedscope.report.record import complete
from embedscope.report.tables import COLUMNS, Results, read_tables

GOOD = {"value": 0.6, "low": 0.55, "high": 0.65, "baseline": 0.2, "control": 0.3, "n": 1234}
GOOD_MSE = GOOD | {"value": 1.5, "low": 1.4, "high": 1.6, "baseline": 7, "control": 8}
METRICS = {
    "length": ["mse", "weighted_f1"],
    "substring": ["f1", "average_precision", "auroc", "weighted_f1"],
}
# Method, setting, delay, stride, Spearman, numbers stored, whether selected.
SETTINGS = [
    ("delay", "delay=1,stride=1", 1, 1, -0.05, 90, False),
    ("delay", "delay=1,stride=2", 1, 2, -0.1, 50, True),
    ("sampled", "size=4,count=16", None, None, -0.6, 48, True),
    ("projection", "dimensions=48", None, None, -0.7, 48, True),
    ("cosine", "full", None, None, -0.8, 384, True),
]


def surface_rows(probe, token, folder):
    task = probe["task"]
    measures = [{"metric": metric} for metric in METRICS.get(task, ["accuracy"])]
    if task == "character":
        places = [("forward", None), ("forward", 1), ("backward", None), ("backward", -1)]
        measures = [{"metric": "accuracy", "direction": d, "position": p} for d, p in places]
    for measure in measures:
        row = probe | measure | (GOOD_MSE if measure["metric"] == "mse" else GOOD)
        yield "surface", row
        if not measure.get("position") and token:
            yield from (("surface_breakdown", row | {"by": "length", "bin": n}) for n in (3, 4))
    answers = {"length": ([3.0, 4.0], [3.2, 6.0]), "substring": ([True, False], [2.0, 1.0])}
    truth, predicted = answers.get(task, (["a", "b"], ["a", "c"]))
    path = folder / f"{task}.parquet"
    if token:
        rows = {"string": [token, "miss"], "question": "1", "truth": truth, "weight": 1.0}
        pd.DataFrame(rows | {"predicted": predicted, "control": predicted}).to_parquet(path)
    counts = {"listed": 9000, "left_out": 5, "reasons": "5 special", "probed": 5000}
    yield "surface_counts", probe | counts | {"tested": 1234, "leaking": 77, "predictions": path}


def similarity_rows(names):
    sizes = {"n": 600, "texts": 900, "dimensions": 384, "truncated": 0, "shared_texts": 0}
    yield "similarity_counts", names | sizes
    for split in ("dev", "test"):
        place = names | {"split": split, "n": 300}
        for method, setting, delay, stride, value, numbers, selected in SETTINGS:
            row = place | {"method": method, "setting": setting, "delay": delay, "stride": stride}
            row |= {"spearman": value, "spearman_low": value - 0.05, "spearman_high": value + 0.05}
            row |= {"pearson": value, "numbers": numbers, "selected": selected, "seeds": 1}
            yield "similarity", row | {"chosen_on": "dev", "p_value": 0.01}
            if selected and method != "cosine":
                gap = {"difference": value + 0.8, "low": value + 0.75, "high": value + 0.85}
                yield "similarity_differences", row | gap | {"other": "cosine"}
        yield "similarity_permutations", place | {"permutation": 0, "spearman": -0.12}
    for n in (5, 50):
        draw = {"method": "delay", "n": n, "settings": 2, "median": -2 / n, "low": -1, "high": 0}
        yield "similarity_small_samples", names | draw


def example(text):
    pair = {"birth1": 1, "death1": 3, "components1": [5, 6, 7], "share": 0.75}
    alone = pair | {"birth2": None, "death2": None, "components2": None}
    matched = pair | {"birth2": 1.5, "death2": 2, "components2": [8, 9], "share": 0.25}
    found = {"texts": [text, "other"], "score": 1.0, "setting": "delay=1,stride=2", "homology": 1}
    clouds = np.random.default_rng(0).normal(size=(2, 9, 3)).tolist()
    return found | {"distance": 0.5, "clouds": clouds, "matching": [alone, matched]}


def plant_run(folder, probed=(), compared=(), token=None, pairs="lee", config=None, **surface):
    """With a `token` there are also breakdowns, predictions and examples, which hold it."""
    surface = {"models": list(probed), "tasks": ["length"], "units": ["word"]} | surface
    config = {"models": {name: {"source": f"org/{name}"} for name in [*probed, *compared]}} | (
        config or {}
    )
    config |= {"surface": surface, "similarity": {"models": list(compared)}}
    settings = validate(Settings, config)
    rows, given = [], settings.surface
    for model, unit, task in product(probed, given.units, given.tasks):
        for layer in given.layers if unit == "word" else [None]:
            probe = {"model": model, "unit": unit, "probe": given.probes[0], "task": task}
            probe |= {"words": given.words[0] if unit == "word" else None, "layer": layer}
            rows += surface_rows(probe, token, folder)
    for model in compared:
        rows += similarity_rows({"model": model, "pairs": pairs})
    for name, columns in COLUMNS.items():
        table = pd.DataFrame([r for n, r in rows if n == name], columns=columns, dtype=object)
        table.to_csv(folder / f"{name}.csv", index=False)
    names = dict.fromkeys([*probed, *compared])
    record = {"config": settings.model_dump(), "skipped": [], "steps": [], "inputs": {}}
    record |= {"versions": {"numpy": "2"}, "credits": {}}
    record["models"] = [[name, settings.model(name).model_dump()] for name in names]
    shown = [{"model": m, "pairs": pairs, "examples": [example(token)]} for m in compared if token]
    return Results(read_tables(folder.iterdir()), complete(record, [{}] * len(names)), tuple(shown))


@pytest.fixture(scope="session")
def plant(tmp_path_factory):
    base = tmp_path_factory.mktemp("runs")
    return lambda *args, **options: plant_run(Path(tempfile.mkdtemp(dir=base)), *args, **options)
