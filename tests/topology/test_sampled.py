import tracemalloc

import numpy as np
import pytest

from embedscope.topology import sampled
from embedscope.topology.sampled import draw_components, numbers_stored, sampled_distances
from oracles import dense_wasserstein, exact_diagram

PAIRS = [[0, 1], [5, 2], [2, 2], [1, 0], [3, 5]]


def awkward_vectors():
    vectors = np.random.default_rng(0).normal(size=(6, 30))
    vectors[2] = np.round(vectors[2])
    vectors[3] = 0
    vectors[5] *= 5  # far enough for the diagonal to be the cheaper partner
    return vectors


@pytest.mark.parametrize("weights", [None, np.arange(50)])
def test_a_smaller_count_is_a_prefix_and_the_seed_matters(weights):
    def draw(count, seed):
        return draw_components(50, 4, count, weights=weights, seed=seed)

    assert draw(100, 1).shape == (100, 4, 3)
    assert (draw(100, 1)[:7] == draw(7, 1)).all()
    assert (draw(7, 1) != draw(7, 2)).mean() > 0.8


def test_a_uniform_draw_uses_the_components_evenly():
    assert np.bincount(draw_components(384, 4, 320).ravel()).tolist() == [10] * 384


def test_a_weighted_draw_follows_the_weights():
    weights = np.array([0, 0.01, 1, 0, 2.5, 7, 0])
    drawn = draw_components(7, 4, 10_000, weights=weights).ravel()
    shares = np.bincount(drawn, minlength=7) / len(drawn)
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=2e-3)
    assert set(drawn.tolist()) == {1, 2, 4, 5}


@pytest.mark.parametrize(("radii", "power"), [("plain", 0.5), ("squared", 1)])
@pytest.mark.parametrize("order", [1, 2, 3.5, 20])
@pytest.mark.parametrize(
    ("size", "dimension", "homology"), [(2, 3, 0), (3, 1, 0), (4, 3, 0), (13, 2, 0), (9, 3, 1)]
)
def test_distances_equal_gudhi_and_the_dense_assignment(
    size, dimension, homology, order, radii, power
):
    vectors = awkward_vectors()
    components = draw_components(30, size, 6, dimension=dimension)
    bars = [
        [exact_diagram(row[cloud], homology) ** power for cloud in components] for row in vectors
    ]
    expected = [
        np.mean([dense_wasserstein(*both, order) for both in zip(bars[a], bars[b], strict=True)])
        for a, b in PAIRS
    ]
    found = sampled_distances(
        vectors, PAIRS, components, homology=homology, radii=radii, order=order
    )
    np.testing.assert_allclose(found, expected, 1e-8)


def test_distant_deaths_go_to_the_diagonal():
    found = sampled_distances([[0, 4], [0, 40]], [[0, 1]], [[[0], [1]]], order=1)
    assert found.tolist() == [2 / 2 + 20 / 2]


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_distances_scale_with_the_vectors(scale):
    vectors, components = awkward_vectors(), draw_components(30, 4, 20)
    found = sampled_distances(vectors * scale, PAIRS, components, radii="squared")
    expected = sampled_distances(vectors, PAIRS, components, radii="squared") * scale**2
    np.testing.assert_allclose(found, expected, 1e-12)


def test_blocks_bound_the_memory_and_change_nothing(monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(1000, 30))
    arguments = vectors, np.arange(1000).reshape(-1, 2), draw_components(30, 4, 301)
    expected = sampled_distances(*arguments)
    monkeypatch.setattr(sampled, "BLOCK_DEATHS", 20_000)
    tracemalloc.start()
    found = sampled_distances(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(found, expected, 1e-12)
    assert peak < 8 * len(vectors) * numbers_stored(4, 301) / 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 1}, "size"),
        ({"size": 5000}, "points at most"),
        ({"count": 0}, "count"),
        ({"count": 10**9}, "at most"),
        ({"seed": -1}, "seed"),
        ({"weights": [1, 1]}, "2 entries for 3"),
        ({"weights": [1, -1, 1]}, "negative"),
        ({"weights": [0, 0, 0]}, "all zero"),
        ({"weights": [0, np.nan, 1]}, "NaN"),
    ],
)
def test_bad_draws_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        draw_components(**{"width": 3, "size": 4, "count": 2} | options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"pairs": [[0, 2]]}, "pairs must hold whole numbers from 0 to 1"),
        ({"pairs": [[0, -1]]}, "whole numbers"),
        ({"pairs": [[0, 0.5]]}, "whole numbers"),
        ({"pairs": [[0, 1, 1]]}, "shape"),
        ({"pairs": np.empty((0, 2))}, "empty"),
        ({"components": [[[0], [3]]]}, "components must hold whole numbers from 0 to 2"),
        ({"components": [[[0]]]}, "size"),
        ({"vectors": np.eye(2, 3) * 1e200}, "between"),
        ({"radii": "cubed"}, "radii"),
        ({"order": 0}, "order"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    good = {"vectors": np.eye(2, 3), "pairs": [[0, 1]], "components": [[[0], [1]]]}
    with pytest.raises(ValueError, match=message):
        sampled_distances(**good | options)
