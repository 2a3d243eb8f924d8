"""Distances that use no topology.

Each function gives a row of distances for each seed, NaN where it does not apply, and how many
numbers it stores for a sentence. `files` numbers the file that each pair came from.
"""

from collections.abc import Callable, Sequence

import numpy as np

from embedscope.arrays import unit_length
from embedscope.checks import Array

PAIRS_AT_ONCE = 512
MOST_TSNE_TEXTS = 200_000


def pair_by_pair(points: Array, ends: Array, measure: Callable[[Array, Array], Array]) -> Array:
    batches = (ends[at : at + PAIRS_AT_ONCE] for at in range(0, len(ends), PAIRS_AT_ONCE))
    return np.concatenate([measure(*points[batch.T].astype(np.float64)) for batch in batches])


def _euclidean(left: Array, right: Array) -> Array:
    return np.linalg.norm(left - right, axis=1)


def cosine(vectors: Array, ends: Array, files: Array) -> tuple[Array, float]:
    def measure(left: Array, right: Array) -> Array:
        # Equal to 1 − cos, but exactly 0 for equal vectors.
        gaps = _euclidean(unit_length(left), unit_length(right)) ** 2 / 2
        return np.where(left.any(1) & right.any(1), gaps, np.nan)

    return pair_by_pair(vectors, ends, measure)[None], vectors.shape[1]


def projection(
    vectors: Array, ends: Array, files: Array, *, dimensions: int, seeds: Sequence[int]
) -> tuple[Array, float]:
    """Euclidean distance after a Gaussian random projection.

    Only R of the Gaussian matrix's QR decomposition is drawn (Bartlett's decomposition). It keeps
    every length, and has no more rows than the vectors have components.
    """
    rows = min(dimensions, vectors.shape[1])

    def project(seed: int) -> Array:
        rng = np.random.default_rng(seed)
        upper = np.triu(rng.normal(size=(rows, vectors.shape[1])))
        np.fill_diagonal(upper, np.sqrt(rng.chisquare(dimensions - np.arange(rows))))
        matrix = upper.T / np.sqrt(dimensions)
        return pair_by_pair(vectors, ends, lambda a, b: np.linalg.norm((a - b) @ matrix, axis=1))

    return np.array([project(seed) for seed in seeds]), dimensions


def _fitted(
    vectors: Array, ends: Array, files: Array, fewest: float, fit: Callable[[Array], Array]
) -> Array:
    """Euclidean distance in a map made of one file's texts, which must number over `fewest`."""
    distances = np.full(len(ends), np.nan)
    for file in np.unique(files):
        texts, places = np.unique(ends[files == file], return_inverse=True)
        own = vectors[texts]
        if len(texts) > fewest and np.ptp(own, axis=0).any():
            distances[files == file] = pair_by_pair(fit(own), places.reshape(-1, 2), _euclidean)
    return distances


def pca(vectors: Array, ends: Array, files: Array, *, dimensions: int) -> tuple[Array, float]:
    def fit(points: Array) -> Array:
        centred = points - points.mean(0, np.float64)
        return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -dimensions:]

    return _fitted(vectors, ends, files, 1, fit)[None], min(dimensions, vectors.shape[1])


def tsne(
    vectors: Array, ends: Array, files: Array, *, perplexity: float, seeds: Sequence[int]
) -> tuple[Array, float]:
    """scikit-learn's 2-D t-SNE. A random start makes the seeds differ."""
    from sklearn.manifold import TSNE

    if len(vectors) > MOST_TSNE_TEXTS:
        raise ValueError(
            f"tsne takes at most {MOST_TSNE_TEXTS:,} texts, not {len(vectors):,}; leave it out"
        )
    maps = (TSNE(perplexity=perplexity, init="random", random_state=seed) for seed in seeds)
    return np.array([_fitted(vectors, ends, files, perplexity, m.fit_transform) for m in maps]), 2
