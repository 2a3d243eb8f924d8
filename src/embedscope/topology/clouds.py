"""Point clouds made from the components of a vector."""

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_vectors, check_count


def delay_embed(vectors: ArrayLike, delay: int, stride: int) -> Array:
    """Turn (N, d) vectors into (N, points, 3) clouds.

    The points are (x[k], x[k + delay], x[k + 2 delay]), with k stepping by `stride`. As in
    giotto-tda, the windows are aligned to the end: the last point holds the last component.

    >>> delay_embed([range(8)], delay=2, stride=2)
    array([[[1., 3., 5.],
            [3., 5., 7.]]])
    """
    matrix = as_vectors(vectors)
    check_count(delay, "delay")
    check_count(stride, "stride")
    width = matrix.shape[1]
    last = width - 1 - 2 * int(delay)
    if last < 0:
        raise ValueError(
            f"delay {delay} is too long for vectors of {width} components: "
            f"use delays of at most {(width - 1) // 2}"
        )
    starts = np.arange(last % int(stride), last + 1, stride)
    return matrix.take(starts[:, None] + delay * np.arange(3), axis=1)
