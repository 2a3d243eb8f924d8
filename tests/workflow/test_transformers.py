"""One real run on a tiny transformer, and what later edits would rerun."""

import copy
import json
import os

import numpy as np
import pandas as pd
import pytest

import embedscope as es
import runs
import tiny

pytestmark = pytest.mark.xdist_group("transformers")

CONFIG = {
    "models": {"tiny": {"source": "tiny"}},
    "word_lists": {"mine": {"path": "wörter.txt"}},
    "pair_sets": {"mine": {"path": "my {pairs}.csv"}},
    "surface": {
        "models": ["tiny"],
        "words": ["mine"],
        "tasks": ["length", "substring", "character", "generation"],
        "prompts": ["length"],
        "folds": 3,
        "run_folds": 1,
        "width": 16,
        "epochs": 2,
    },
    "similarity": {
        "models": ["tiny"],
        "pairs": ["mine"],
        "methods": ["delay", "cosine"],
        "delays": [1],
        "strides": [1],
        "permutations": 0,
    },
    "shard_size": 200,
}
SURFACE_SUMMARIES = {"tabulate_surface": 1, "render_report": 1}
SIMILARITY_SUMMARIES = dict.fromkeys(
    ["correlate", "explain_examples", "tabulate_similarity", "render_report"], 1
)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    runs.write_inputs(folder)
    tiny.build("bert", folder / "tiny")
    runs.write_config(folder, CONFIG)
    assert "Report: results/report.html" in runs.embedscope(folder, "run", "--cores", "2")
    return folder


def pending_after(project, section, **changes):
    config = copy.deepcopy(CONFIG)
    config[section] |= changes
    (project / "edited.json").write_text(json.dumps(config))
    return runs.pending(project, "--configfile=edited.json")


def test_the_surface_table_equals_the_python_functions(project):
    table, folder = runs.table(project, "surface"), project / "tiny"
    assert not table.duplicated(list(table)[:9]).any()
    assert table[["value", "baseline", "control", "n"]].notna().all(axis=None)
    assert set(table["task"]) == set(CONFIG["surface"]["tasks"])

    words, vocabulary = es.read_words(project / "wörter.txt"), es.vocabulary(folder)
    units = {
        "subword": (vocabulary.vectors, vocabulary.strings),
        "word": (es.embed(folder, words, unit="word"), words),
    }
    options = {key: CONFIG["surface"][key] for key in ("folds", "run_folds", "width", "epochs")}
    numbers = ["value", "baseline", "control", "n"]
    for unit, items in units.items():
        for task in ("length", "substring", "character"):
            expected = es.probe(*items, task, candidates=vocabulary, **options)[numbers]
            found = table[(table["unit"] == unit) & (table["task"] == task)][numbers]
            np.testing.assert_allclose(found, expected, atol=0.03 if unit == "word" else 1e-9)


def test_the_similarity_table_equals_the_python_functions(project):
    pairs = es.read_pairs(project / "my {pairs}.csv")
    texts = [*pairs["text1"], *pairs["text2"]]
    vectors = es.embed(project / "tiny", texts)
    expected = es.correlate(vectors, texts, pairs, methods=["delay", "cosine"], delays=1, strides=1)
    found = runs.table(project, "similarity")
    assert list(found) == list(expected)
    numbers = ["n", "pearson", "spearman", "spearman_low", "spearman_high"]
    np.testing.assert_allclose(found[numbers], expected[numbers], atol=2e-3)


def test_predictions_are_kept_and_items_are_counted(project):
    counts = runs.table(project, "surface_counts").set_index(["unit", "task"])
    row = counts.loc["word", "length"]
    predictions = pd.read_parquet(project / row["predictions"])
    assert predictions["truth"].tolist() == predictions["string"].str.len().tolist()
    assert (row["listed"], row["probed"], row["tested"]) == (308, 308, len(predictions))
    assert "5 special" in counts.loc[("subword", "length"), "reasons"]
    record = json.loads((project / "results" / "run.json").read_text("utf-8"))
    assert record["config"]["surface"]["epochs"] == 2
    assert record["inputs"]["wörter.txt"].startswith("sha256:")


def test_a_second_run_does_nothing_even_with_keys_reordered(project):
    assert "Nothing to be done" in runs.embedscope(project, "run")
    assert pending_after(project, "surface") == {}


def test_a_new_delay_runs_one_cell(project):
    cell = {"compute_diagrams": 1, "compare_diagrams": 1}
    assert pending_after(project, "similarity", delays=[2, 1]) == cell | SIMILARITY_SUMMARIES


def test_another_distance_keeps_the_diagrams(project):
    found = pending_after(project, "similarity", distance="bottleneck")
    assert found == {"compare_diagrams": 1} | SIMILARITY_SUMMARIES


def test_a_probe_setting_embeds_nothing(project):
    found = pending_after(project, "surface", substring_pairs=100)
    assert found == {"run_probe": 2, "score_probe": 2} | SURFACE_SUMMARIES


def test_a_new_task_runs_only_its_probes(project):
    found = pending_after(project, "surface", tasks=[*CONFIG["surface"]["tasks"], "contains"])
    assert found == {"run_probe": 2, "score_probe": 2} | SURFACE_SUMMARIES


def test_a_new_layer_leaves_the_old_one_alone(project):
    found = pending_after(project, "surface", layers=[-1, 1])
    own = {"embed_words": 2, "assign_folds": 1, "run_probe": 3, "score_probe": 3}
    assert found == own | SURFACE_SUMMARIES


@pytest.mark.parametrize(
    ("name", "rerun", "kept"),
    [
        ("wörter.txt", "embed_words", "read_vocabulary"),
        ("tiny/config.json", "embed_sentences", "read_pairs"),
    ],
)
def test_new_content_is_noticed_despite_an_old_time(project, name, rerun, kept):
    path = project / name
    content = path.read_bytes()
    try:
        path.write_bytes(content + b"\n")
        os.utime(path, (0, 0))
        found = runs.pending(project)
    finally:
        path.write_bytes(content)
    assert rerun in found
    assert kept not in found
