import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

from embedscope.report import similarity_tables, surface_tables
from embedscope.report.blocks import Table
from embedscope.report.comparisons import comparisons
from embedscope.report.findings import findings
from embedscope.report.latex import to_latex
from embedscope.report.outline import sections
from embedscope.report.predictions import MOST_SUBJECTS, precision_recall, predictions
from embedscope.report.record import complete

BERT = {"source": "bert-base-cased"}
AS_PUBLISHED = {"probes": ["paper"], "random_folds": True}


def main_table(results):
    return surface_tables.probe_scores(results).tables[0]


def test_a_score_comes_with_interval_baseline_control_and_n(plant):
    table = main_table(plant(["007"], tasks=["substring"]))
    assert table.header[1::3] == ["Substring F1", "Substring weighted F1"]
    name, first, *_, last = table.cells[0]
    assert (name.text, first.text, first.holds) == ("007 gutenberg words", "60.00", True)
    assert first.notes == ["[55.00, 65.00]", "baseline 20.00", "control 30.00", "n 1,234"]
    assert "always no 20.00" in last.notes


def test_twins_sit_together_and_other_vocabularies_are_marked(plant):
    models = {"a": BERT, "b": {"source": "gpt2"}, "twin": BERT | {"weights": "random"}}

    def labels(names):
        results = plant(names, config={"models": models}, units=["subword"])
        return [row[0] for row in main_table(results).rows]

    assert labels(["a", "twin"]) == ["a subwords", "twin (untrained) subwords"]
    assert labels(models) == ["a subwords †", "twin (untrained) subwords †", "b subwords †"]


@pytest.mark.parametrize(
    ("model", "options", "shown"),
    [
        ({}, {}, True),
        ({"source": "org/bert-base-cased"}, {}, False),
        ({"weights": "random"}, {}, False),
        ({"pooling": "mean"}, {}, False),
        ({}, {"max_items": 5000}, False),
        ({}, {"random_folds": False}, False),
        ({}, {"probes": ["shared"]}, False),
        ({}, {"words": ["wordfreq-en"]}, False),
        ({}, {"layers": [3]}, False),
    ],
)
def test_published_figures_need_the_published_set_up(plant, model, options, shown):
    results = plant(["m"], config={"models": {"m": BERT | model}}, **AS_PUBLISHED | options)
    table = main_table(results)
    assert ("published 3.79" in table.cells[0][1].notes) == shown
    assert ("Hiraoka and Okazaki" in table.note) == shown


@pytest.mark.parametrize(("prompt", "shown"), [("length", True), ("mine", False)])
def test_generation_is_set_beside_the_probe_of_its_question(plant, prompt, shown):
    config = {"models": {"m": BERT}, "prompts": {"mine": {"question": "length"}}}
    results = plant(["m"], config=config, tasks=["character", "length"])
    table = results.tables["surface"]
    asked = table.query("task == 'length'").assign(task="generation", probe=prompt, layer="")
    results.tables["surface"] = pd.concat([table, asked.assign(value=0.02)])
    _, measure, said, probed = surface_tables.generation(results).tables[0].cells[1]
    assert (measure.text, said.text, probed.text) == ("Length weighted F1", "2.00", "60.00")
    assert ("published 2.96" in said.notes) == shown
    assert len(main_table(results).rows) == 1


def test_an_undefined_correlation_is_no_number(plant):
    results = plant(compared=["m"])
    scores, gaps = results.tables["similarity"], results.tables["similarity_differences"]
    delay = scores["method"] == "delay"
    scores.loc[delay, ["spearman", "pearson", "p_value"]] = math.nan
    scores.loc[delay, ["selected", "note"]] = False, "undefined: the distances do not vary"
    results.tables["similarity_differences"] = gaps.query("method != 'delay'")
    row = similarity_tables.methods(comparisons(results)[0]).cells[0]
    assert [cell.text for cell in row[:6]] == ["delay", *["undefined"] * 5]
    assert row[1].notes == ["the distances do not vary"]
    assert "Undefined: delay." in findings(results)[0]


def test_twelve_models_have_every_row_and_read_few_predictions(plant):
    names = [f"model{n}" for n in range(12)]
    results = plant(names, token="hit", layers=list(range(13)))
    parts = {part.title: part for part in sections(results)[0].parts}
    assert [len(table.rows) for table in parts["What probes recover"].tables] == [12, 12 * 13]
    assert len(parts["Layers"].charts) == 2
    examples = predictions(results).tables[0].rows
    assert [row[1:] for row in examples] == [["“hit”: 3", "“miss”: 6, not 4"]] * MOST_SUBJECTS


def test_precision_and_recall_are_weighted():
    rng = np.random.default_rng(0)
    truth, weights = rng.random(200) < 0.3, rng.uniform(1, 50, 200)
    odds = (truth + rng.normal(size=200)).round(1)
    precision, recall = precision_recall(truth, odds, weights)
    expected = average_precision_score(truth, odds, sample_weight=weights)
    assert precision @ np.diff(recall, prepend=0) == pytest.approx(expected)


def test_latex_is_escaped():
    text = to_latex(Table("two\nlines", ["a_b", "%"], [["[x]\\$&#{~^}<s>", "−1"]]))
    assert text.startswith("% two\\nlines\n\\begin{tabular}{lr}\n\\toprule\na\\_b & \\% \\\\\n")
    name = r"{[}x{]}\textbackslash{}\$\&\#\{\textasciitilde{}\textasciicircum{}\}\textless{}s"
    assert name + r"\textgreater{} & $-$1 \\" in text


def test_the_record_is_strict_and_sums_time_by_rule(tmp_path):
    steps = [["embed", tmp_path / "a"], ["embed", tmp_path / "b"], ["fit", tmp_path / "never"]]
    for _, folder in steps[:2]:
        folder.mkdir()
        (folder / "step.json").write_text('{"seconds": 1.25}')
    planned = {"config": {"ground": math.inf}, "models": [["m", {}]], "steps": steps}
    assert json.loads(json.dumps(complete(planned, [{"revision": "abc"}]), allow_nan=False)) == {
        "config": {"ground": "inf"},
        "models": {"m": {"revision": "abc"}},
        "seconds": {"embed": 2.5},
    }


@pytest.mark.parametrize(
    ("task", "truth", "predicted"),
    [
        ("substring", [True, False, False], [2.0, -1.0, 0.5]),
        ("contains", ["yes", "no", "no"], ["yes", "no", "yes"]),
    ],
)
def test_a_correct_no_is_no_example(plant, task, truth, predicted):
    results = plant(["m"], tasks=[task])
    rows = {"string": ["ab", "cd", "ef"], "question": "a", "truth": truth, "weight": 1.0}
    [path] = results.tables["surface_counts"]["predictions"]
    pd.DataFrame(rows | {"predicted": predicted, "control": predicted}).to_parquet(path)
    [(_, right, wrong)] = predictions(results).tables[0].rows
    assert (right, wrong) == ("“ab” holds “a”: yes", "“ef” holds “a”: yes, not no")
