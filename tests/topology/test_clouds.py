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
