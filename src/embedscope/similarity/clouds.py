"""The methods on point clouds that need no stored diagrams. They return what baselines do."""

from collections.abc import Sequence

import numpy as np

from embedscope.checks import Array
from embedscope.similarity.baselines import pair_by_pair
from embedscope.topology.clouds import delay_embed


def transport(
    vectors: Array, ends: Array, files: Array, *, delay: int, stride: int, dimension: int
) -> tuple[Array, float]:
    """Optimal transport between the delay clouds themselves, without persistence."""
    from embedscope.topology.transport import transport as between

    def measure(*sides: Array) -> Array:
        return between(*(delay_embed(side, delay, stride, dimension) for side in sides))

    # Overlapping windows hold a component several times, and it is stored once.
    used = np.unique(delay_embed([np.arange(vectors.shape[1])], delay, stride, dimension))
    return pair_by_pair(vectors, ends, measure)[None], len(used)


def sampled(
    vectors: Array,
    ends: Array,
    files: Array,
    *,
    size: int,
    count: int,
    dimension: int,
    weights: Sequence[float] | None,
    seed: int,
    homology: int,
    radii: str,
    order: float,
) -> tuple[Array, float]:
    """The mean distance between the diagrams of `count` clouds of `size` random points."""
    from embedscope.topology.sampled import draw_components, numbers_stored, sampled_distances

    components = draw_components(
        vectors.shape[1], size, count, dimension=dimension, weights=weights, seed=seed
    )
    distances = sampled_distances(
        vectors, ends, components, homology=homology, radii=radii, order=order
    )
    return distances[None], np.nan if homology else numbers_stored(size, count)
