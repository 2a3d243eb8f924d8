"""Every key of the config reaches the jobs that it affects, and no earlier ones."""

import copy
import shutil
from typing import get_args

import pytest

import runs
import tiny
from embedscope.config import fingerprints
from embedscope.config.plan import make_plan
from embedscope.config.section import Section
from embedscope.config.settings import Settings

BASE = {
    "models": {
        "hub": {"source": "org/name"},
        "stored": {"source": "sentences.npy"},
        "trained": {"source": "wörter.txt", "train": {"algorithm": "word2vec"}},
    },
    "word_lists": {"own": {"path": "labels.csv"}},
    "pair_sets": {
        "whole": {"path": "my {pairs}.csv"},
        "split": {"dev": "my {pairs}.csv", "test": "my {pairs}.csv"},
    },
    "properties": {"size": {"path": "labels.csv"}},
    "prompts": {"own": {"question": "length"}},
    "surface": {
        "models": ["hub", "trained"],
        "words": ["own"],
        "tasks": ["substring", "size", "generation"],
        "prompts": ["own"],
        "folds": 2,
    },
    "similarity": {
        "models": ["hub", "stored"],
        "pairs": ["whole", "split"],
        "delays": 1,
        "strides": 1,
    },
}
FILE = "sentences.txt"

# A new value, and the rules whose jobs change although nothing that they need has.
CHANGES = {
    "models.hub.source": ("org/other", "fetch_model"),
    "models.hub.revision": ("v2", "fetch_model"),
    "models.hub.tokenizer": ("org/other", "fetch_model"),
    "models.hub.weights": ("random", "fetch_model"),
    "models.hub.trust_remote_code": (True, "fetch_model"),
    "models.hub.units": (["word"], "encode_candidates"),
    "models.hub.pooling": ("last", "embed_words embed_sentences"),
    "models.hub.template": (" {word}", "embed_words"),
    "models.hub.dtype": ("bfloat16", "embed_words ask_model"),
    "models.hub.device": ("cpu", "embed_words embed_sentences ask_model"),
    "models.stored.strings": (FILE, "fetch_model"),
    "models.stored.trust_pickle": (True, "look_up_sentences"),
    "models.trained.train.algorithm": ("fasttext", "train_vectors"),
    **{
        f"models.trained.train.{key}": (2, "train_vectors")
        for key in ("dimensions", "window", "min_count", "epochs", "workers")
    },
    "word_lists.own.path": ("wörter.txt", "list_words"),
    "word_lists.own.column": ("initial", "list_words"),
    "pair_sets.whole.path": (FILE, "read_pairs"),
    "pair_sets.whole.columns": (["a", "b", "c"], "read_pairs"),
    **{f"pair_sets.split.{key}": (FILE, "read_pairs") for key in ("train", "dev", "test")},
    "properties.size.path": (FILE, "run_probe"),
    "properties.size.column": ("initial", "run_probe"),
    "properties.size.word_column": ("form", "run_probe"),
    "properties.size.kind": ("class", "run_probe"),
    "prompts.own.question": ("character", "ask_model"),
    "prompts.own.template": ("{word}: {answer}", "ask_model"),
    "surface.models": (["hub", "trained", "stored"], "read_vocabulary"),
    "surface.units": (["subword"], "tabulate_surface"),
    "surface.words": (["own", "wordfreq-en"], "list_words"),
    "surface.layers": ([-1, 2], "embed_words"),
    "surface.tasks": (["length"], "run_probe"),
    "surface.probes": (["shared", "linear"], "run_probe"),
    "surface.folds": (3, "assign_folds"),
    "surface.run_folds": (1, "score_probe"),
    "surface.max_items": (50, "assign_folds list_words"),
    "surface.random_folds": (True, "assign_folds"),
    "surface.group_by": (["stem", "size"], "assign_folds"),
    **{
        f"surface.{key}": (7, "run_probe")
        for key in ("width", "epochs", "seeds", "substring_pairs")
    },
    "surface.bfloat16": (False, "run_probe"),
    "surface.prompts": (["own", "substring"], "ask_model"),
    "surface.generation_words": (9, "list_words"),
    "similarity.models": (["hub", "stored", "trained"], "look_up_sentences"),
    "similarity.pairs": (["whole", "split", "lee"], "read_pairs"),
    "similarity.splits": (["dev"], "read_pairs"),
    "similarity.layer": (2, "embed_sentences"),
    "similarity.normalize": (True, "embed_sentences look_up_sentences"),
    "similarity.methods": (["transport"], "compare_clouds"),
    "similarity.permutations": (6, "permute_components"),
    **{
        f"similarity.{key}": (2, "compute_diagrams")
        for key in ("delays", "strides", "dimension", "homology")
    },
    "similarity.filtration": ("rips", "compute_diagrams"),
    "similarity.radii": ("plain", "compute_diagrams"),
    "similarity.distance": ("sliced", "compare_diagrams"),
    **{f"similarity.{key}": (3, "compare_diagrams") for key in ("order", "ground", "directions")},
    **{
        f"similarity.sampled.{key}": (5, "compare_clouds compare_vectors")
        for key in ("sizes", "counts")
    },
    **{
        f"similarity.sampled.{key}": (1, "compare_clouds")
        for key in ("dimension", "homology", "order")
    },
    "similarity.sampled.weights": ([1] * 48, "compare_clouds"),
    "similarity.sampled.radii": ("squared", "compare_clouds"),
    **{
        f"similarity.{key}": (5, "compare_vectors")
        for key in ("perplexities", "pca_dimensions", "projection_dimensions", "repeats")
    },
    "seed": (1, "train_vectors read_pairs assign_folds ask_model"),
    "device": ("cpu", "embed_words embed_sentences ask_model run_probe"),
    "shard_size": (10, "embed_words embed_sentences"),
    "pathvars": ({"results": "elsewhere"}, ""),
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    runs.write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)


def with_value(config, key, value):
    config = place = copy.deepcopy(config)
    *parents, last = key.split(".")
    for parent in parents:
        place = place.setdefault(parent, {})
    place[last] = value
    return config


def steps_of(config, scripts=runs.SCRIPTS):
    return make_plan(config, scripts).steps.by_name


def first_changed(before, after):
    new = [step for name, step in after.items() if name not in before]
    return {step.rule for step in new if all(need.name in before for need in step.needs)}


def keys_of(section):
    for name, field in section.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        inner = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)]
        yield from (f"{name}.{key}" for key in keys_of(inner[0])) if inner else [name]


def test_no_key_is_missing_here():
    def without_name(key):
        top, *rest = key.split(".")
        return ".".join([top, *rest[top not in ("surface", "similarity") :]])

    assert set(map(without_name, CHANGES)) == set(keys_of(Settings))


@pytest.mark.parametrize("key", CHANGES)
def test_a_key_reruns_what_it_affects(key):
    value, rules = CHANGES[key]
    base = with_value(BASE, "similarity.distance", "sliced") if "directions" in key else BASE
    before, after = steps_of(base), steps_of(with_value(base, key, value))
    # The report records the whole config.
    assert first_changed(before, after) - {"render_report"} == set(rules.split())
    study = key.split(".")[0]
    if other := {"surface": "similarity", "similarity": "surface"}.get(study):
        assert next(name for name in after if name.startswith(f"{other}.")) in before


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("src/embedscope/report/page.html", "render_report"),
        ("src/embedscope/report/page.py", "render_report"),
        ("src/embedscope/topology/matching.py", "compare_diagrams compare_clouds"),
        ("src/embedscope/surface/ridge.py", "run_probe"),
        ("src/embedscope/surface/metrics.py", "score_probe"),
        ("workflow/scripts/embed_words.py", "embed_words"),
        ("src/embedscope/cli.py", ""),
    ],
)
def test_new_code_reruns_what_it_made(tmp_path, monkeypatch, file, rules):
    before = steps_of(BASE)
    shutil.copytree(fingerprints.PACKAGE, tmp_path / "src" / "embedscope")
    scripts = shutil.copytree(runs.SCRIPTS, tmp_path / "workflow" / "scripts")
    monkeypatch.setattr(fingerprints, "PACKAGE", tmp_path / "src" / "embedscope")
    with (tmp_path / file).open("a") as changed:
        changed.write("\n")
    assert first_changed(before, steps_of(BASE, scripts)) == set(rules.split())


def test_a_large_file_is_known_by_its_times(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "LARGEST_HASHED", 10)
    before = steps_of(BASE)
    assert steps_of(BASE).keys() == before.keys()
    shutil.copy2(tmp_path / "sentences.npy", tmp_path / "copy")
    (tmp_path / "copy").replace(tmp_path / "sentences.npy")
    assert first_changed(before, steps_of(BASE)) == {"fetch_model"}


def test_all_layers_share_one_pass(tmp_path):
    tiny.build("bert", tmp_path / "tiny")
    surface = {
        "models": ["m"],
        "units": ["word"],
        "words": ["own"],
        "tasks": ["length"],
        "layers": "all",
    }
    config = BASE | {"models": {"m": {"source": "tiny"}}, "surface": surface, "similarity": None}
    rules = [step.rule for step in steps_of(config).values()]
    assert (rules.count("embed_words"), rules.count("score_probe")) == (1, 3)
    [reason] = make_plan(config | {"models": {"m": {"source": "org/name"}}}, runs.SCRIPTS).waiting
    assert "`fetch` first" in reason
