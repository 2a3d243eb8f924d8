import platform

import numpy as np
import pandas as pd
import pytest

from cluster import runs

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64", reason="giotto-tda has wheels only for x86_64"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Shared, so that the venv is built once and each config meets the results of the others."""
    return tmp_path_factory.mktemp("crosscheck")


def check(folder, inputs, succeeds=True, **similarity):
    runs.configure(folder, inputs, similarity=similarity)
    return runs.snakemake(folder, "crosscheck", "--cores=2", succeeds=succeeds)


def table(folder):
    return pd.read_csv(folder / "results/crosscheck.csv")


def test_a_tampered_distance_is_found(folder, inputs):
    check(folder, inputs)
    found = table(folder)
    assert found.groupby("setting").size().tolist() == [20, 20]
    assert found["agrees"].all()

    row = found.loc[found["reference"].idxmax()]
    cell = row["setting"].replace(",", "_")
    [path] = folder.glob(f"results/work/compare_diagrams/**/{cell}.*/distances.npy")
    honest = np.load(path)
    tampered = honest.copy()
    tampered[0, row["pair"]] *= 1.00001
    np.save(path, tampered)
    assert "1 of 40 distances differ" in check(folder, inputs, succeeds=False)
    assert table(folder).query("not agrees").index.tolist() == [row.name]
    np.save(path, honest)


@pytest.mark.parametrize(
    "settings",
    [
        {"dimension": 2, "radii": "plain", "homology": [0, 1], "order": 1, "ground": 2},
        {"homology": [1, 2], "order": 4, "ground": 1},
    ],
)
def test_the_reference_follows_the_config(folder, inputs, settings):
    check(folder, inputs, delays=[3], strides=[1], **settings)
    assert set(table(folder)["setting"]) == {"delay=3,stride=1"}
    assert (table(folder)["reference"] > 0).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"filtration": "rips"}, "only alpha can be checked"),
        ({"distance": "sliced"}, "only wasserstein can be checked"),
        ({"order": 20}, "above order 4"),
        ({"methods": ["cosine"]}, "nothing to check"),
    ],
)
def test_what_cannot_be_checked_is_refused(folder, inputs, settings, message):
    assert message in check(folder, inputs, succeeds=False, **settings)
