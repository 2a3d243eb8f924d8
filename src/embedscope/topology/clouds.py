"""Point clouds made from the components of a vector."""

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_vectors, check_count


def delay_embed(vectors: ArrayLike, delay: int, stride: int, dimension: int = 3) -> Array:
    """Turn (N, d) vectors into (N, points, dimension) clouds.

    The points are (x[k], x[k + delay], x[k + 2 delay], ...), with k stepping by `stride`. As in
    giotto-tda, the windows are aligned to the end: the last point holds the last component.

    >>> delay_embed([range(8)], delay=2, stride=2)
    array([[[1., 3., 5.],
            [3., 5., 7.]]])
    """
    matrix = as_vectors(vectors)
    return matrix.take(delay_components(matrix.shape[1], delay, stride, dimension), axis=1)


def delay_components(width: int, delay: int, stride: int, dimension: int) -> Array:
    """The (points, dimension) component numbers of a delay embedding."""
    check_count(delay, "delay")
    check_count(stride, "stride")
    check_count(dimension, "dimension")
    if dimension > width:
        raise ValueError(f"dimension {dimension} is too high for vectors of {width} components")
    last = width - 1 - (int(dimension) - 1) * int(delay)
    if last < 0:
        raise ValueError(
            f"delay {delay} is too long for vectors of {width} components in {dimension} "
            f"dimensions: use delays of at most {(width - 1) // (int(dimension) - 1)}"
        )
    starts = np.array(range(last % int(stride), last + 1, stride))
    return starts[:, None] + np.array(range(0, width - last, delay))
