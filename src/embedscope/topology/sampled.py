"""Sampled clouds: many small clouds of components, drawn once and shared by all sentences."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_array, as_vectors, check_choice, check_count
from embedscope.topology.distances import check_metric, wasserstein
from embedscope.topology.persistence import HOMOLOGIES, RADII, diagrams, unit_of
from embedscope.topology.spanning import summed_distances, tree_deaths

MAX_SIZE = 1024
MAX_DRAWS = 20_000_000
# The clouds are taken in blocks of at most this many deaths over all sentences (128 MB), and of
# at most this many clouds, which keeps the alignment's table in the processor's cache.
BLOCK_DEATHS = 2**24
BLOCK_CLOUDS = 256
# Above this order, a cost that matters could underflow in the H0 kernel.
TREE_ORDER = 16


def draw_components(
    width: int,
    size: int,
    count: int,
    *,
    dimension: int = 3,
    weights: ArrayLike | None = None,
    seed: int = 0,
) -> Array:
    """The (count, size, dimension) component numbers of `count` clouds of `size` points.

    Components are dealt in shuffled rounds of `width`. A round holds each component once or, with
    `weights`, its share of the round rounded up or down at random. A smaller count gives a prefix.

    >>> sorted(draw_components(6, size=2, count=1).ravel().tolist())
    [0, 1, 2, 3, 4, 5]
    """
    check_count(width, "width")
    check_count(dimension, "dimension")
    check_count(seed, "seed", 0)
    _check_clouds(size, count)
    draws = int(count) * int(size) * int(dimension)
    if max(draws, width) > MAX_DRAWS:
        raise ValueError(f"width and count × size × dimension must be {MAX_DRAWS:,} at most")
    bounds = _as_weights(weights, width).cumsum()
    chance = np.random.default_rng(seed).random((math.ceil(draws / width), width + 1))
    marks = (chance[:, 1:].argsort(kind="stable") + chance[:, :1]) * (bounds[-1] / width)
    # Rounding must not carry a mark past the last component that has any weight.
    drawn = bounds.searchsorted(np.minimum(marks, np.nextafter(bounds[-1], 0)), "right")
    return drawn.ravel()[:draws].reshape(count, size, dimension)


def numbers_stored(size: int, count: int) -> int:
    """How many numbers a sentence's H0 diagrams hold: their deaths, since every birth is 0.

    >>> numbers_stored(size=4, count=1024)
    3072
    """
    _check_clouds(size, count)
    return (int(size) - 1) * int(count)


def sampled_distances(
    vectors: ArrayLike,
    pairs: ArrayLike,
    components: ArrayLike,
    *,
    homology: int = 0,
    radii: str = "plain",
    order: float = 2,
) -> Array:
    """For each of the (M, 2) `pairs` of row numbers, the mean Wasserstein distance of its clouds.

    `components` comes from `draw_components`. The diagrams are those of the alpha filtration, and
    the distance is exact, with the L∞ ground metric.

    >>> sampled_distances([[0, 8], [0, 6], [0, 1]], [[0, 1], [1, 1]], [[[0], [1]]])
    array([1., 0.])
    """
    check_choice(homology, "homology", HOMOLOGIES)
    check_choice(radii, "radii", RADII)
    check_metric(order)
    # The kernel widens each cloud itself, so a mapped float32 file needs no copy.
    narrow = getattr(vectors, "dtype", None) == np.float32
    matrix = as_vectors(vectors, dtype=np.float32 if narrow else np.float64)
    pairs = _as_numbers(pairs, "pairs", 2, len(matrix))
    if pairs.shape[1] != 2:
        raise ValueError(f"pairs must have the shape (M, 2), not {pairs.shape}")
    components = _as_numbers(components, "components", 3, matrix.shape[1])
    count, size, _ = components.shape
    _check_clouds(size, count)
    rows, places = np.unique(pairs, return_inverse=True)
    places = places.reshape(-1, 2)
    for row in rows:
        unit_of(matrix[row])  # refuses what would overflow

    sums = np.zeros(len(pairs))
    if homology == 0 and order <= TREE_ORDER:
        step = min(max(BLOCK_DEATHS // (len(rows) * (size - 1)), 1), BLOCK_CLOUDS)
        for first in range(0, count, step):
            deaths = tree_deaths(matrix, rows, components[first : first + step])
            if radii == "plain":
                np.sqrt(deaths, out=deaths)
            sums += summed_distances(deaths, places, float(order))
            del deaths  # or two blocks would be held at once
    else:
        for cloud in components:
            found = diagrams((matrix[row, cloud] for row in rows), homology, radii=radii)
            left, right = ([found[place] for place in side] for side in places.T)
            sums += wasserstein(left, right, order)
    return sums / count


def _check_clouds(size: int, count: int) -> None:
    check_count(size, "size", 2)
    check_count(count, "count")
    if size > MAX_SIZE:
        raise ValueError(f"size must be {MAX_SIZE:,} points at most, not {size:,}")


def _as_weights(weights: ArrayLike | None, width: int) -> Array:
    if weights is None:
        return np.ones(width)
    shares = as_array(weights, "weights", 1)
    if len(shares) != width:
        raise ValueError(f"weights has {len(shares)} entries for {width} components")
    if shares.min() < 0 or shares.max() == 0:
        raise ValueError("weights must not be negative, nor all zero")
    return shares / shares.max()


def _as_numbers(values: Any, name: str, ndim: int, stop: int) -> Array:
    """Row or component numbers, checked here because the kernels do not check bounds."""
    numbers = as_array(values, name, ndim)
    if numbers.size == 0:
        raise ValueError(f"{name} is empty")
    if numbers.min() < 0 or numbers.max() >= stop or (numbers != np.floor(numbers)).any():
        raise ValueError(f"{name} must hold whole numbers from 0 to {stop - 1}")
    return numbers.astype(np.int64)
