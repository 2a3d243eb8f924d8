from itertools import pairwise

import numpy as np
import pytest

import embedscope as es
from oracles import CLOUDS, dense_wasserstein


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
        assert es.wasserstein([left], [right])[0] == pytest.approx(dense_wasserstein(left, right))


def test_a_diagram_is_at_no_distance_from_its_rows_reversed():
    [bars] = es.diagrams(np.random.default_rng(0).normal(size=(1, 382, 3)))
    assert es.wasserstein([bars, []], [bars[::-1], []]).tolist() == [0, 0]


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
