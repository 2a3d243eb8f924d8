"""Small projects, and the real workflow run on them."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import yaml

import planted
from embedscope.launch import ROOT

COMMAND = [sys.executable, "-m", "embedscope"]
SCRIPTS = ROOT / "workflow" / "scripts"


def write_inputs(folder, width=48):
    """Files of vectors, words, labels and pairs, with awkward names."""
    folder.mkdir(exist_ok=True)
    words = [*planted.ALPHABET, *planted.words(300)]
    rows = (
        f"{w} {' '.join(map(str, v))}\n" for w, v in zip(words, planted.vectors(words), strict=True)
    )
    (folder / "word vectors.v1.txt").write_text("".join(rows))
    (folder / "wörter.txt").write_text("\n".join(words))
    labels = {"word": words, "initial": [word[0] for word in words], "size": list(map(len, words))}
    pd.DataFrame(labels).to_csv(folder / "labels.csv", index=False)
    vectors, texts, pairs = planted.scored_pairs(44, width)
    np.save(folder / "sentences.npy", vectors)
    (folder / "sentences.txt").write_text("\n".join(texts))
    pairs.to_csv(folder / "my {pairs}.csv", index=False)


def stored_vectors_config():
    """Both studies without a transformer, so that every job is quick."""
    return {
        "models": {
            "null": {"source": "word vectors.v1.txt"},
            "文 1.0": {"source": "sentences.npy"},
        },
        "pair_sets": {"my pairs": {"path": "my {pairs}.csv"}},
        "properties": {"initial": {"path": "labels.csv"}},
        "surface": {"models": ["null"], "tasks": ["initial"], "probes": ["linear"], "folds": 2},
        "similarity": {
            "models": ["文 1.0"],
            "pairs": ["my pairs"],
            "methods": ["delay", "cosine"],
            "delays": [1, 2],
            "strides": [8],
            "permutations": 1,
        },
    }


def write_config(folder, config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config, allow_unicode=True), "utf-8")


def embedscope(folder, *arguments, succeeds=True):
    """All that the command printed."""
    done = subprocess.run(
        [*COMMAND, *arguments],
        cwd=folder,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-3000:]
    return done.stdout


def pending(folder, *arguments):
    """How many jobs of each rule a run would start."""
    counts = re.findall(r"(?m)^(\w+) +(\d+)$", embedscope(folder, "run", *arguments, "--dry-run"))
    return {rule: int(count) for rule, count in counts if rule not in ("all", "total")}


def table(folder, name):
    path = folder / "results" / "tables" / f"{name}.csv"
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def tables(folder):
    return {
        path.name: path.read_text("utf-8") for path in (folder / "results" / "tables").glob("*.csv")
    }
