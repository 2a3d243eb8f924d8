"""Small operations on arrays that both studies use."""

import numpy as np

from embedscope.checks import Array


def sample(count: int, most: int | None, seed: int) -> Array:
    """At most `most` of `count` indices, in rising order."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])


def unit_length(vectors: Array) -> Array:
    """A vector of zeros stays as it is."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)
