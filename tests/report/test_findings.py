import math

import pytest

from embedscope.report.caveats import caveats
from embedscope.report.findings import findings


def change(results, name, rows, **values):
    table = results.tables[name]
    table.loc[table.eval(rows), list(values)] = list(values.values())


def keep(results, name, rows):
    results.tables[name] = results.tables[name].query(rows)


@pytest.mark.parametrize(
    ("rows", "values", "expected"),
    [
        ("n > 0", {"n": 1234}, "on 1,234 items: m gutenberg words (MSE 1.50) beat baseline and c"),
        ("metric == 'mse'", {"control": 1.55}, "(not in MSE) beat baseline and control only in"),
        ("metric == 'mse'", {"baseline": 1.55}, "(not in MSE)"),
        ("metric != 'mse'", {"control": 0.56}, "(not in weighted F1)"),
        ("metric != 'mse'", {"baseline": 0.56}, "(not in weighted F1)"),
        ("n > 0", {"control": 1.0}, "do not beat both"),
        ("n > 0", {"low": math.nan, "high": math.nan}, "do not beat both"),
    ],
)
def test_the_whole_interval_must_beat_baseline_and_control(plant, rows, values, expected):
    results = plant(["m"])
    change(results, "surface", rows, **values)
    [line] = findings(results)
    assert expected in line


def test_weighted_f1_has_no_say_in_substring(plant):
    results = plant(["m"], tasks=["substring"])
    change(results, "surface", "metric == 'weighted_f1'", baseline=0.999)
    assert findings(results)[0].endswith("(F1 60.0%) beat baseline and control.")


def test_findings_are_of_the_last_layer_not_the_best(plant):
    results = plant(["m"], layers=[2, 10])
    change(results, "surface", "layer == '10'", control=1.0)
    assert "at layer 10 (MSE 1.50) do not beat" in findings(results)[0]
    assert "layer 2" not in findings(results)[0]


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.1, 0.2, "Worse than cosine: delay −0.10"),
        (-0.1, 0.2, "No clear difference from cosine: delay −0.10"),
        (-0.2, -0.1, "Better than cosine: delay −0.10"),
        (math.nan, math.nan, "Too few pairs to tell from cosine: delay −0.10"),
    ],
)
@pytest.mark.parametrize("swapped", [False, True])
def test_the_paired_difference_on_test_decides(plant, low, high, expected, swapped):
    results = plant(compared=["m"])
    values = {"low": low, "high": high}
    if swapped:
        values = {"low": -high, "high": -low, "method": "cosine", "other": "delay"}
    change(results, "similarity_differences", "method == 'delay' and split == 'test'", **values)
    assert "300 test pairs" in findings(results)[0]
    assert expected in findings(results)[0]


@pytest.mark.parametrize(
    ("value", "ending"), [(-0.7, "1 of 1 cases."), (-0.58, "0 of 1 cases."), (-0.3, "worse in 1.")]
)
def test_projection_against_clouds_of_its_size(plant, value, ending):
    results = plant(compared=["m"])
    change(results, "similarity", "method == 'projection'", spearman=value)
    assert findings(results)[1].endswith(ending)


def test_without_cosine_the_interval_decides(plant):
    results = plant(compared=["m"])
    keep(results, "similarity", "method != 'cosine'")
    change(results, "similarity", "method == 'delay'", spearman_high=0.01)
    assert "Follows the scores: sampled clouds" in findings(results)[0]
    assert "Not shown to follow them: delay" in findings(results)[0]


def test_twelve_models_take_a_dozen_lines(plant):
    names = [f"model{n}" for n in range(12)]
    lines = findings(plant(names, names, tasks=["length", "substring", "character", "contains"]))
    assert len(lines) <= 12
    assert max(map(len, lines)) < 220
    assert "and 10 more beat" in lines[0]
    assert "Against cosine, delay: worse in 12." in lines


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"max_items": 5000}, "At most 5,000 of 9,000 items were sampled"),
        ({"folds": 4}, "learns from 75%"),
        ({"run_folds": 2}, "Only 2 of 10 folds"),
        ({"substring_pairs": 4000, "tasks": ["substring"]}, "at most 4,000 pairs"),
        ({"random_folds": True}, "77 of 1,234 for m"),
    ],
)
def test_each_shortcut_is_told(plant, options, expected):
    [caveat] = caveats(plant(["m"], **options))
    assert expected in caveat


def test_settings_that_cut_nothing_are_not_told(plant):
    results = plant(["m"], ["m"], max_items=10**6, run_folds=10, substring_pairs=5)
    change(results, "surface_counts", "listed > 0", probed=8995)
    assert caveats(results) == []


def test_weaknesses_of_the_pairs_are_told(plant):
    results = plant(compared=["m"])
    keep(results, "similarity", "split == 'dev'")
    change(results, "similarity_counts", "n > 0", shared_texts=12, truncated=3)
    results.run["skipped"].append("m cannot generate")
    expected = ["chosen in-sample", "12 in lee", "3 of 900 for m on lee", "m cannot generate"]
    assert all(part in line for part, line in zip(expected, caveats(results), strict=True))
