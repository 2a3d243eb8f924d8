import os
import subprocess
import sys

import numpy as np
import pytest

import embedscope as es
from embedscope.topology.persistence import fast_bars
from oracles import CLOUDS, assert_same_diagram, exact_diagram

SIZES = [1, 2, 3, 4, 5, 6, 9, 24, 48, 96, 382]


@pytest.mark.parametrize("kind", CLOUDS)
def test_diagrams_equal_gudhi_exact(kind):
    rng = np.random.default_rng(0)
    clouds = [CLOUDS[kind](rng, size) for size in SIZES + SIZES[:-2] * 8]
    # GUDHI's "safe" mode promises five digits, and gives little more for bars near 1e-27.
    tolerance = 1e-5 if kind == "near duplicates" else 1e-7
    for homology in (0, 1, 2):
        for cloud, found in zip(clouds, es.diagrams(clouds, homology), strict=True):
            assert_same_diagram(found, exact_diagram(cloud, homology), tolerance)


@pytest.mark.parametrize("size", [3000, 10_000])
def test_large_clouds_equal_gudhi_exact_on_the_fast_path(size):
    cloud = CLOUDS["gaussian"](np.random.default_rng(size), size)
    assert fast_bars(cloud, 1) is not None
    for homology in (0, 1, 2):
        assert_same_diagram(es.diagrams([cloud], homology)[0], exact_diagram(cloud, homology))


def test_the_comparison_notices_a_wrong_diagram():
    bars = exact_diagram(CLOUDS["gaussian"](np.random.default_rng(0), 50), 1)
    for wrong in (
        bars[1:],
        np.vstack([bars, bars[:1]]),
        bars * [1, 1 + 1e-6],
        bars * [1 - 1e-6, 1],
    ):
        with pytest.raises(AssertionError):
            assert_same_diagram(wrong, bars)


def test_ordinary_clouds_take_the_fast_path_and_degenerate_ones_do_not():
    rng = np.random.default_rng(1)

    def fast_share(kind):
        clouds = [np.array(CLOUDS[kind](rng, 382), float) for _ in range(30)]
        return np.mean([fast_bars(cloud, 1) is not None for cloud in clouds])

    assert fast_share("delay") > 0.9
    assert fast_share("4-bit") == fast_share("flat") == fast_share("constant") == 0


def test_three_points_have_a_loop():
    [bars] = es.diagrams([np.eye(3)])
    np.testing.assert_allclose(bars, [[1 / 2, 2 / 3]])


@pytest.mark.parametrize("dimension", [1, 2, 4])
def test_other_dimensions(dimension):
    cloud = np.random.default_rng(0).normal(size=(30, dimension))
    assert_same_diagram(es.diagrams([cloud], 0)[0], exact_diagram(cloud, 0))


@pytest.mark.parametrize(
    ("clouds", "message"),
    [
        ([[[0, 0, 0], [1, 1, np.nan]]], "NaN or infinity"),
        ([[[0, 0, 0], [1, 1, np.inf]]], "NaN or infinity"),
        ([[[0, 0, 0], [1, 1]]], "equal length"),
        ([np.empty((0, 3))], "empty"),
        ([], "empty"),
        (np.ones((5, 3)), "2 axes"),
        ([np.ones((5, 384))], "dimensions at most"),
        ([np.eye(3) * 1e200], "between"),
    ],
)
def test_bad_clouds_are_refused(clouds, message):
    with pytest.raises(ValueError, match=message):
        es.diagrams(clouds)


def test_kernels_stay_in_bounds(tmp_path):
    program = """
import numpy as np, embedscope as es
from oracles import CLOUDS
rng = np.random.default_rng(0)
for kind, make in CLOUDS.items():
    sizes = [1, 2, 3, 4, 5, 24, 382, 382, 1000] + [10_000, 10_000] * (kind == "gaussian")
    for homology in (0, 2, 1):
        found = es.diagrams([make(rng, size) for size in sizes], homology)
    es.wasserstein(found[1:], found[:-1])
"""
    checked = {
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    subprocess.run([sys.executable, "-c", program], env=os.environ | checked, check=True)
