import numpy as np
import pytest
import torch

import embedscope as es


def test_windows_are_aligned_to_the_end():
    [cloud] = es.delay_embed([np.arange(384)], delay=1, stride=8)
    assert cloud[0].tolist() == [5, 6, 7]
    assert cloud[-1].tolist() == [381, 382, 383]
    assert len(cloud) == 48


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.float16,
        np.int8,
        np.asfortranarray,
        lambda values: torch.tensor(values, dtype=torch.bfloat16, requires_grad=True),
    ],
)
def test_any_kind_of_array_gives_the_same_cloud(convert):
    vectors = np.arange(12.0).reshape(2, 6)
    expected = [[[1, 3, 5]], [[7, 9, 11]]]
    assert es.delay_embed(convert(vectors), 2, 2).tolist() == expected


@pytest.mark.parametrize(
    ("delay", "stride", "message"), [(4, 1, "at most 3"), (0, 1, "delay"), (1, 1.5, "stride")]
)
def test_bad_settings_are_refused(delay, stride, message):
    with pytest.raises(ValueError, match=message):
        es.delay_embed(np.ones((1, 8)), delay, stride)


@pytest.mark.parametrize(
    ("dimension", "expected"),
    [(1, [[0], [4], [8]]), (2, [[2, 4], [6, 8]]), (5, [[0, 2, 4, 6, 8]])],
)
def test_other_dimensions(dimension, expected):
    assert es.delay_embed([range(9)], 2, 4, dimension).tolist() == [expected]


@pytest.mark.parametrize(
    ("dimension", "message"), [(0, "dimension"), (9, "too high"), (5, "at most 1")]
)
def test_bad_dimensions_are_refused(dimension, message):
    with pytest.raises(ValueError, match=message):
        es.delay_embed(np.ones((1, 8)), 2, 1, dimension)
