"""A compute node at its worst: no network, a read-only install, and no compiled kernels yet."""

import subprocess

import pandas as pd
import pytest

from cluster import runs
from embedscope.launch import ROOT

READ_ONLY = 'mount --bind --read-only "$0" "$0" && exec "$@"'
NODE = ["unshare", "--net", "--mount", "sh", "-c", READ_ONLY, ROOT]
CONFIG = {
    "similarity": {
        **{"models": ["minilm"], "pairs": ["paper-five"], "methods": ["delay", "cosine"]},
        **{"delays": [1, 2], "strides": [8, 16], "permutations": 0},
    }
}


def test_after_fetch_jobs_start_together_on_a_bare_node(tmp_path, monkeypatch):
    trial = subprocess.run(["env", *NODE, "true"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"cannot cut the network here: {trial.stderr.strip()}")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    runs.configure(tmp_path, CONFIG)

    runs.snakemake(tmp_path, "fetch", "--cores=1")
    runs.snakemake(tmp_path, "similarity", "--cores=4", under=NODE)

    table = pd.read_csv(tmp_path / "results/tables/similarity.csv")
    assert table.dropna(subset="spearman")["setting"].nunique() == 5
    # Numba writes here only when it cannot write beside the source.
    assert list(tmp_path.glob("cache/numba/**/delaunay.*.nbi"))
