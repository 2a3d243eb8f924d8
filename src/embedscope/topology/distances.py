"""Distances between persistence diagrams."""

from collections.abc import Iterable, Sized
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_array
from embedscope.topology.matching import distance

# Sums and differences of coordinates must not overflow.
MAX_COORDINATE = 1e300


def wasserstein(left: Iterable[ArrayLike], right: Iterable[ArrayLike], order: float = 2) -> Array:
    """The exact Wasserstein distance of each diagram in `left` to its partner in `right`.

    It is the least (Σ ‖x − m(x)‖∞ ** order) ** (1 / order) over the matchings m, which may send
    any point to the diagonal.

    >>> wasserstein([[[0, 4]], [[0, 4]]], [[[1, 4]], []])
    array([1., 2.])
    """
    if not isinstance(order, Real) or not 1 <= float(order) < np.inf:
        raise ValueError(f"order must be a finite number of at least 1, not {order!r}")
    lefts, rights = _as_diagrams(left, "left"), _as_diagrams(right, "right")
    if len(lefts) != len(rights):
        raise ValueError(f"left has {len(lefts)} diagrams, but right has {len(rights)}")
    return np.array([distance(a, b, float(order)) for a, b in zip(lefts, rights, strict=True)])


def _as_diagrams(diagrams: Iterable[ArrayLike], name: str) -> list[Array]:
    checked = [_as_diagram(bars, f"{name}[{index}]") for index, bars in enumerate(diagrams)]
    if not checked:
        raise ValueError(f"{name} is empty")
    return checked


def _as_diagram(values: ArrayLike, name: str) -> Array:
    if isinstance(values, Sized) and len(values) == 0:
        return np.empty((0, 2))
    bars = as_array(values, name, 2)
    if bars.shape[1] != 2:
        raise ValueError(f"{name} must have the shape (bars, 2), not {bars.shape}")
    if (bars[:, 1] < bars[:, 0]).any():
        raise ValueError(f"{name} has a bar that dies before it is born")
    if np.abs(bars).max() > MAX_COORDINATE:
        raise ValueError(f"{name} has a value beyond {MAX_COORDINATE:g}")
    return bars
