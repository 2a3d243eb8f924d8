"""The build itself runs whenever `make` sets up an environment."""

import pickle
import subprocess
import sys

import pytest

from embedscope.inputs.shipped import shipped_pairs
from embedscope.models.static import download_static, read_static
from embedscope.models.training import train_static

COUNTS = dict.fromkeys(["dimensions", "window", "min_count", "epochs", "seed", "workers"], 1)
USES = {
    "pairs": lambda path: shipped_pairs("lee"),
    "download": lambda path: download_static("toy"),
    "pickle": lambda path: read_static(path, trust_pickle=True),
    "training": lambda path: train_static(path, "word2vec", **COUNTS),
}


@pytest.mark.parametrize("use", USES)
def test_without_gensim_a_feature_that_needs_it_names_the_command(use, tmp_path, monkeypatch):
    path = tmp_path / "saved.kv"
    path.write_bytes(pickle.dumps({}))
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(ValueError, match=r"`python -m embedscope\.build_gensim`"):
        USES[use](path)


def test_every_module_loads_without_gensim():
    program = (
        "import sys, pkgutil, importlib, embedscope; sys.modules['gensim'] = None\n"
        "for found in pkgutil.walk_packages(embedscope.__path__, 'embedscope.'):\n"
        "    importlib.import_module(found.name)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
