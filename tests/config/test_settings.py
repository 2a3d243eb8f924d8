import json
import subprocess
import sys

import pytest
import yaml

import runs
from embedscope.config.plan import make_plan
from embedscope.config.section import validate
from embedscope.config.settings import Settings
from embedscope.launch import ROOT


def plan(text):
    return make_plan(yaml.safe_load(text), runs.SCRIPTS)


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    runs.write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("surfce: {}", "the key 'surfce' is unknown; did you mean 'surface'"),
        (
            "surface: {models: [bert-base-case]}",
            "surface.models: .* did you mean 'bert-base-cased'",
        ),
        ("surface: {tasks: lenght}", "surface.tasks: .* did you mean 'length'"),
        ("surface: {probes: [papers]}", "surface.probes: .* did you mean 'paper'"),
        ("surface: {words: [wordfreq-jp]}", "surface.words: 'wordfreq-jp' is unknown"),
        ("surface: {folds: 1}", "surface.folds: should be greater than or equal to 2"),
        ("surface: {folds: 10, max_items: 5}", "surface.folds: 10 is more than"),
        ("surface: {layers: [13]}", "surface.layers: .* its last is 12"),
        ("surface: {layers: every}", "surface.layers"),
        ("surface: {models: [glove], units: [word]}", r"nothing to run \(glove has no word unit"),
        ("surface: [length]", "surface: should be a mapping"),
        ("surface: {models: []}", "nothing to run"),
        ("similarity: {delays: [192]}", "similarity.delays: .* at most 191"),
        (
            "similarity: {models: llama2-7b, filtration: rips, homology: 2}",
            "strides: .*1,024 points",
        ),
        ("similarity: {delays: [0]}", "similarity.delays: should be greater"),
        ("similarity: {delays: []}", "similarity.delays: .*at least 1"),
        ("similarity: {sampled: {size: 4}}", "similarity.sampled: .* did you mean 'sizes'"),
        ("similarity: {homology: 2, dimension: 2}", "always empty"),
        (
            f"similarity: {{delays: {list(range(1, 99))}, strides: {list(range(1, 99))}}}",
            "2,000 cells",
        ),
        (
            "{similarity: {pairs: p}, pair_sets: {p: {path: no.csv}}}",
            "pair_sets.p: no.csv does not exist",
        ),
        ("{similarity: {pairs: p}, pair_sets: {p: {}}}", "pair_sets.p: give either"),
        (
            "{similarity: {models: m}, models: {m: {source: no.npy}}}",
            "models.m: no.npy does not exist",
        ),
        ("{similarity: {models: m}, models: {m: {source: sentences.npy}}, seed: -1}", "seed: "),
        (
            "{similarity: {models: m, delays: 24}, models: {m: {source: sentences.npy}}}",
            "at most 23",
        ),
        (
            "{similarity: {models: m}, models: {m: {source: sentences.npy, weights: random}}}",
            "models.m.weights",
        ),
        ("{similarity: {}, models: {m: {}}}", "models.m.source: this key is required"),
        ("{similarity: {}, models: {=1+1: {source: a/b}}}", "must start with a letter"),
        (
            "{surface: {}, prompts: {p: {question: length, template: '{word}'}}}",
            "prompts.p: .*answer",
        ),
        (
            "{surface: {words: w, folds: 400}, word_lists: {w: {path: wörter.txt}}}",
            "surface.folds: 400 .* 308",
        ),
    ],
)
def test_a_mistake_is_named_in_a_line_or_two(text, message):
    with pytest.raises(ValueError, match=message) as caught:
        plan(text)
    assert len(str(caught.value).splitlines()) <= 2


def test_ways_of_typing_the_same_config():
    clean = plan("similarity: {models: [minilm], delays: [1, 2], ground: .inf, order: 2}")
    typed = plan(
        "{models: , similarity: {order: '2e0', ground: inf, delays: ['2', 1, 1], models: minilm}}"
    )
    assert typed.report.digest == clean.report.digest


def test_the_default_runs_shortcuts_stay_in_its_own_file(tmp_path):
    quick = validate(Settings, yaml.safe_load((ROOT / "config.yaml").read_text("utf-8"))).surface
    assert quick.max_items
    runs.embedscope(".", "init", "new")
    for path in [*(ROOT / "configs").iterdir(), tmp_path / "new" / "config.yaml"]:
        full = validate(Settings, yaml.safe_load(path.read_text("utf-8"))).surface
        assert (full.max_items, full.run_folds, full.substring_pairs, full.folds) == (
            None,
            None,
            None,
            10,
        )


def test_the_paper_preset_declares_both_tables():
    found = plan((ROOT / "configs" / "paper.yaml").read_text("utf-8"))
    labels = [own for _, own in json.loads(found.surface.settings)["labels"]]
    probed = {(own["model"], own["unit"]) for own in labels if own["task"] == "substring"}
    both = ["bert-base-cased", "bert-base-uncased", "t5-base", "llama2-7b", "llama2-7b-chat"]
    assert probed == {
        *((model, "subword") for model in ["word2vec", "fasttext", "glove", *both]),
        *((model, "word") for model in ["canine", *both]),
    }
    assert {own["model"] for own in labels if own["task"] == "generation"} == set(both)


def test_presets_pass_a_dry_run_and_one_override_picks_the_models(tmp_path):
    japanese, paper = (
        f"--configfile={ROOT / 'configs' / name}.yaml" for name in ("japanese", "paper")
    )
    assert runs.pending(tmp_path, japanese)["compare_diagrams"] == 25
    assert runs.pending(tmp_path, paper)["run_probe"] == 14 * 3 * 10
    jobs = runs.pending(tmp_path, paper, "--config", "surface={models: [canine]}")
    assert (jobs["run_probe"], jobs["fetch_model"]) == (3 * 10, 1)
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("config.plan", {"torch", "numba", "pandas"}),
        ("similarity.delay", {"torch", "pandas", "gudhi"}),
        ("surface.study", {"pydantic", "numba", "scipy", "sklearn"}),
        ("cli", {"numpy", "snakemake"}),
    ],
)
def test_imports_stay_light(module, heavy):
    program = f"import sys, embedscope.{module}; print(*sys.modules)"
    assert not heavy & set(
        subprocess.check_output([sys.executable, "-c", program], text=True).split()
    )
