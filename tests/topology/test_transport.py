import numpy as np
import pytest

from embedscope.topology.transport import transport
from oracles import CLOUDS


@pytest.mark.parametrize("kind", CLOUDS)
def test_the_simplex_equals_the_assignment(kind):
    """Repeating points changes no measure, but makes unequal sizes equal."""
    rng = np.random.default_rng(0)
    left, right = CLOUDS[kind](rng, 20), CLOUDS[kind](rng, 30)
    expected = transport([left.repeat(3, axis=0)], [right.repeat(2, axis=0)])
    np.testing.assert_allclose(transport([left], [right]), expected, 1e-9)


@pytest.mark.parametrize("copies", [1, 2])
@pytest.mark.parametrize("scale", [1e-100, 1e-4, 1, 1e100])
def test_a_shifted_cloud_is_as_far_as_its_shift(scale, copies):
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(40, 2))
    shifted = rng.permutation(cloud.repeat(copies, axis=0)) + np.array([3, 4])
    np.testing.assert_allclose(transport([cloud * scale], [shifted * scale]), 5 * scale, 1e-12)


@pytest.mark.parametrize("copies", [1, 2])
def test_a_shared_far_point_only_adds_mass(copies):
    left, right = np.random.default_rng(0).normal(size=(2, 30, 3))
    far = [[1e9, 0, 0]]
    found = transport([np.vstack([left, far])], [np.vstack([far, right]).repeat(copies, axis=0)])
    np.testing.assert_allclose(found, transport([left], [right]) * np.sqrt(30 / 31), 1e-9)


def test_equal_clouds_are_at_no_distance():
    cloud = np.random.default_rng(0).normal(size=(30, 3))
    assert transport([cloud, [[0, 0]]], [cloud[::-1], [[0, 0], [0, 0]]]).tolist() == [0, 0]


@pytest.mark.parametrize(
    ("left", "right", "message"),
    [
        ([[[0, np.nan]]], [[[0, 1]]], "NaN"),
        ([[[0, 1]]], [[[0, 1, 2]]], "2 and 3 dimensions"),
        ([[[0, 1]]], [[[0, 1]], [[0, 1]]], "1 clouds, but right_clouds has 2"),
        ([], [], "empty"),
        ([np.ones((5000, 3))], [np.ones((5, 3))], "points at most"),
    ],
)
def test_bad_clouds_are_refused(left, right, message):
    with pytest.raises(ValueError, match=message):
        transport(left, right)
