from itertools import pairwise

import numpy as np
import pytest
from gudhi.representations import SlicedWassersteinDistance
from scipy.stats import wasserstein_distance

import embedscope as es
from embedscope.topology import matching
from embedscope.topology.distances import bottleneck, sliced_wasserstein
from oracles import CLOUDS, dense_bottleneck, dense_wasserstein


@pytest.mark.parametrize("order", [1, 2, 3.5])
@pytest.mark.parametrize("kind", CLOUDS)
def test_distances_equal_the_dense_assignment(kind, order):
    rng = np.random.default_rng(0)
    clouds = [CLOUDS[kind](rng, size) for size in [1, 2, 3, 5, 24, 24, 48, 48, 96, 96, 200, 200]]
    for homology in (0, 1, 2):
        found = es.diagrams(clouds, homology)
        expected = [dense_wasserstein(a, b, order) for a, b in pairwise(found)]
        np.testing.assert_allclose(es.wasserstein(found[:-1], found[1:], order), expected, 1e-9)


@pytest.mark.parametrize("noise", [1e-2, 1e-5, 1e-9])
def test_nearly_equal_diagrams_keep_their_digits(noise):
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(150, 3))
    left, right = es.diagrams([cloud, cloud + noise * rng.normal(size=cloud.shape)])
    np.testing.assert_allclose(
        es.wasserstein([left], [right]), dense_wasserstein(left, right), 1e-9
    )


def test_a_shared_huge_bar_changes_nothing():
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 100, 3)))
    huge = [[0, 1e12]]
    found = es.wasserstein([np.vstack([left, huge])], [np.vstack([huge, right])])
    np.testing.assert_allclose(found, dense_wasserstein(left, right), 1e-9)


def test_diagrams_full_of_ties():
    rng = np.random.default_rng(0)
    for _ in range(300):
        left, right = (np.sort(rng.integers(6, size=(rng.integers(15), 2)) * 1.0) for _ in "lr")
        for metric in [(2, np.inf), (1, 1), (2, 2)]:
            expected = dense_wasserstein(left, right, *metric)
            assert es.wasserstein([left], [right], *metric)[0] == pytest.approx(expected)
        assert bottleneck([left], [right])[0] == dense_bottleneck(left, right)


@pytest.mark.parametrize("distance", [es.wasserstein, bottleneck, sliced_wasserstein])
def test_a_diagram_is_at_no_distance_from_its_rows_reversed(distance):
    [bars] = es.diagrams(np.random.default_rng(0).normal(size=(1, 382, 3)))
    assert distance([bars, []], [bars[::-1], []]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("left", "right", "order", "message"),
    [
        ([[[0, np.inf]]], [[[0, 1]]], 2, "NaN or infinity"),
        ([[[0, 1]]], [[[0, 1]], [[0, 1]]], 2, "1 diagrams, but right has 2"),
        ([[[2, 1]]], [[[0, 1]]], 2, "dies before"),
        ([[[0, 1, 2]]], [[[0, 1]]], 2, "shape"),
        ([[[-1e308, 1e308]]], [[[0, 1]]], 2, "beyond"),
        ([], [], 2, "empty"),
        ([[[0, 1]]], [[[0, 1]]], 0.5, "order"),
        ([[[0, 1]]], [[[0, 1]]], np.nan, "order"),
    ],
)
def test_bad_diagrams_are_refused(left, right, order, message):
    with pytest.raises(ValueError, match=message):
        es.wasserstein(left, right, order)


@pytest.mark.parametrize("kind", CLOUDS)
def test_ground_norms_and_bottleneck_equal_the_dense_assignment(kind):
    rng = np.random.default_rng(1)
    clouds = [CLOUDS[kind](rng, size) for size in [1, 3, 5, 24, 24, 60, 60, 9]]
    for homology in (0, 1):
        found = es.diagrams(clouds, homology)
        for metric in [(1, 1), (1, 2), (2, 1), (2, 2), (3.5, 1.5), (1.5, 7)]:
            expected = [dense_wasserstein(a, b, *metric) for a, b in pairwise(found)]
            np.testing.assert_allclose(
                es.wasserstein(found[:-1], found[1:], *metric), expected, 1e-9
            )
        expected = [dense_bottleneck(a, b) for a, b in pairwise(found)]
        np.testing.assert_allclose(bottleneck(found[:-1], found[1:]), expected, 1e-12)


@pytest.mark.parametrize("order", [100, 1e4, 1e9])
def test_high_orders_approach_the_bottleneck_distance(order):
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 60, 3)))
    ratio = es.wasserstein([left], [right], order)[0] / dense_bottleneck(left, right)
    assert 1 - 1e-14 <= ratio <= (len(left) + len(right)) ** (1 / order)


def test_a_high_ground_norm_approaches_the_maximum_norm():
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 60, 3)))
    found = es.wasserstein([left], [right], ground=1e12)
    np.testing.assert_allclose(found, dense_wasserstein(left, right), 1e-9)


@pytest.mark.parametrize("scale", [1e-200, 1e-4, 1e200])
@pytest.mark.parametrize(
    "distance", [bottleneck, sliced_wasserstein, lambda a, b: es.wasserstein(a, b, 3, 2)]
)
def test_distances_scale_with_the_diagrams(distance, scale):
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 40, 3)))
    found = distance([left * scale], [right * scale])
    np.testing.assert_allclose(found, distance([left], [right]) * scale, 1e-12)


@pytest.mark.parametrize("directions", [1, 50, 131])
def test_sliced_wasserstein_is_the_mean_of_scipy_distances_on_lines(directions):
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 40, 3)))
    to_diagonal = np.full((2, 2), 0.5)
    a, b = np.vstack([left, right @ to_diagonal]), np.vstack([right, left @ to_diagonal])
    angles = np.pi * (np.arange(directions) / directions - 0.5)
    lines = [[np.cos(angle), np.sin(angle)] for angle in angles]
    expected = np.mean([wasserstein_distance(a @ line, b @ line) for line in lines]) * len(a)
    np.testing.assert_allclose(sliced_wasserstein([left], [right], directions), expected, 1e-10)


def test_sliced_wasserstein_approaches_gudhi():
    """GUDHI leaves out the last direction, so the two agree only in the limit."""
    left, right = es.diagrams(np.random.default_rng(0).normal(size=(2, 40, 3)))
    expected = SlicedWassersteinDistance(5000)(left, right)
    np.testing.assert_allclose(sliced_wasserstein([left], [right], 5000), expected, 1e-3)


@pytest.mark.parametrize(
    ("distance", "options", "message"),
    [
        (es.wasserstein, {"ground": 0.5}, "ground"),
        (es.wasserstein, {"ground": np.nan}, "ground"),
        (es.wasserstein, {"order": np.inf}, "bottleneck"),
        (sliced_wasserstein, {"directions": 0}, "directions"),
        (sliced_wasserstein, {"directions": 10**9}, "at most"),
    ],
)
def test_bad_settings_are_refused(distance, options, message):
    with pytest.raises(ValueError, match=message):
        distance([[[0, 1]]], [[[0, 2]]], **options)


@pytest.mark.parametrize("distance", [es.wasserstein, bottleneck])
def test_oversized_diagrams_are_refused(distance):
    with pytest.raises(ValueError, match="bars at most"):
        distance([np.ones((50_001, 2))], [[]])


def test_too_dense_a_graph_is_refused(monkeypatch):
    monkeypatch.setattr(matching, "MAX_PAIRS", 50)
    monkeypatch.setattr(matching, "_paying_pairs", matching._paying_pairs.py_func)
    with pytest.raises(ValueError, match="pairs of nearby bars"):
        es.wasserstein([[[1, 5]] * 10], [[[1, 6]] * 10])


@pytest.mark.parametrize("order", [1, 1.5, 2])
def test_large_h0_diagrams_of_unequal_sizes(order):
    rng = np.random.default_rng(0)
    found = es.diagrams([rng.normal(size=(size, 3)) * size for size in (40, 150, 90)], 0)
    expected = [dense_wasserstein(a, b, order) for a, b in pairwise(found)]
    np.testing.assert_allclose(es.wasserstein(found[:-1], found[1:], order), expected, 1e-12)
