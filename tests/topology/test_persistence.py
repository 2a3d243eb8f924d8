import os
import subprocess
import sys

import numpy as np
import pytest

import embedscope as es
from embedscope.topology.persistence import fast_bars
from oracles import CLOUDS, assert_same_diagram, exact_diagram, full_rips_diagram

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


@pytest.mark.parametrize("kind", CLOUDS)
def test_rips_equals_the_full_complex(kind):
    rng = np.random.default_rng(0)
    clouds = [CLOUDS[kind](rng, size) for size in (1, 2, 3, 4, 5, 6, 12, 24)]
    for homology in (0, 1, 2):
        found = es.diagrams(clouds, homology, filtration="rips", radii="plain")
        for cloud, bars in zip(clouds, found, strict=True):
            assert_same_diagram(bars, full_rips_diagram(cloud, homology), 1e-12)


def test_a_rips_octahedron_has_a_void_in_any_dimension():
    corners = np.vstack([np.eye(3, 50), -np.eye(3, 50)])
    np.testing.assert_allclose(es.diagrams([corners], 2, filtration="rips")[0], [[1 / 2, 1]])


@pytest.mark.parametrize(("radii", "deaths"), [("plain", [1, 3]), ("squared", [1, 9])])
@pytest.mark.parametrize("filtration", ["alpha", "rips"])
def test_components_die_at_half_their_gap(filtration, radii, deaths):
    [bars] = es.diagrams([[[0, 0], [2, 0], [2, 6]]], 0, filtration=filtration, radii=radii)
    assert sorted(bars.tolist()) == [[0, death] for death in deaths]


@pytest.mark.parametrize(
    ("shape", "options", "message"),
    [
        ((5, 3), {"filtration": "ripz"}, "did you mean 'rips'"),
        ((5, 3), {"radii": "cubed"}, "radii"),
        ((5, 3), {"homology": 3}, "homology"),
        ((5000, 3), {"filtration": "rips"}, "Rips in homology 1 takes"),
        ((2000, 3), {"filtration": "rips", "homology": 2}, "Rips in homology 2 takes"),
        ((2000, 6), {}, "alpha in 6 dimensions takes"),
    ],
)
def test_bad_options_and_oversized_clouds_are_refused(shape, options, message):
    with pytest.raises(ValueError, match=message):
        es.diagrams([np.ones(shape)], **options)


def test_importing_stays_light():
    program = """
import sys
from embedscope.topology import clouds, distances, inverse, persistence, sampled, transport
heavy = {"torch", "pandas", "gudhi", "ot", "sklearn", "scipy.spatial", "scipy.optimize"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", program], env=os.environ | paths, check=True)


def test_kernels_stay_in_bounds(tmp_path):
    program = """
import numpy as np, embedscope as es
from embedscope.topology.distances import bottleneck
from embedscope.topology.sampled import draw_components, sampled_distances
from oracles import CLOUDS
rng = np.random.default_rng(0)
for kind, make in CLOUDS.items():
    sizes = [1, 2, 3, 4, 5, 24, 382, 382, 1000] + [10_000, 10_000] * (kind == "gaussian")
    for homology in (0, 2, 1):
        found = es.diagrams([make(rng, size) for size in sizes], homology)
    es.wasserstein(found[1:], found[:-1])
    es.wasserstein(found[1:8], found[:7], 1, 2)
    bottleneck(found[1:9], found[:8])
    es.wasserstein(*([bars] for bars in es.diagrams([make(rng, 90), make(rng, 50)], 0)))
for size, count, dimension in [(2, 1, 1), (3, 300, 3), (4, 7, 2), (300, 2, 9)]:
    components = draw_components(20, size, count, dimension=dimension)
    sampled_distances(rng.normal(size=(5, 20)), [[4, 0], [2, 2]], components)
"""
    checked = {
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CACHE_DIR": str(tmp_path),
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    subprocess.run([sys.executable, "-c", program], env=os.environ | checked, check=True)
