import numpy as np
import pytest
import torch

import embedscope as es
import planted
import tiny
from embedscope.models.batches import in_batches
from embedscope.models.encoder import Encoder


def test_a_batch_that_runs_out_of_memory_is_retried_smaller(monkeypatch):
    words, pool, sizes = planted.words(80), Encoder._pool, []
    expected = es.embed(tiny.shared("bert"), words, unit="word")

    def small_device(self, batch, *options):
        sizes.append(len(batch))
        if len(batch) > 3:
            raise torch.OutOfMemoryError
        return pool(self, batch, *options)

    monkeypatch.setattr(Encoder, "_pool", small_device)
    np.testing.assert_allclose(
        es.embed(tiny.shared("bert"), words, unit="word"), expected, atol=1e-5
    )
    assert max(sizes) > 3


def test_a_full_cpu_is_recognised_and_one_text_too_large_is_an_error():
    tried = []

    def too_large(batch):
        tried.append(batch)
        return torch.empty(2**60, dtype=torch.uint8)

    with pytest.raises(RuntimeError):
        list(in_batches([1, 1], too_large))
    assert tried == [[0, 1], [0]]
