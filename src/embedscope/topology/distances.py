"""Distances between persistence diagrams, pair by pair."""

import math
from collections.abc import Iterable, Sized
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_array, check_count
from embedscope.topology.matching import match
from embedscope.topology.minimax import least_limit
from embedscope.topology.spanning import summed_distances

# Sums and differences of coordinates must not overflow.
MAX_COORDINATE = 1e300
MAX_BARS = 50_000
# A higher power would magnify the rounding of its base beyond use.
MAX_ORDER = 1e9
MAX_DIRECTIONS = 10_000
CROWD = 32


def wasserstein(
    left: Iterable[ArrayLike],
    right: Iterable[ArrayLike],
    order: float = 2,
    ground: float = math.inf,
) -> Array:
    """The exact Wasserstein distance of each diagram in `left` to its partner in `right`.

    It is the least (Σ ‖x − m(x)‖ ** order) ** (1 / order) over the matchings m, which may send
    any point to the diagonal. ‖·‖ is the p-norm with p = `ground`.

    >>> wasserstein([[[0, 4]], [[0, 4]]], [[[1, 4]], []])
    array([1., 2.])
    >>> wasserstein([[[0, 4]]], [[]], ground=1)
    array([4.])
    """
    check_metric(order, ground)
    return np.array(
        [_distance(a, b, float(order), float(ground)) for a, b in _as_pairs(left, right)]
    )


def _distance(left: Array, right: Array, order: float, ground: float) -> float:
    few, many = sorted((left, right), key=len)
    # Large H0 diagrams crowd on one line, where the graph is dense but an alignment is enough.
    if order <= 2 and ground == math.inf and len(few) > CROWD and _on_axis(few) and _on_axis(many):
        deaths = np.zeros((2, len(many), 1))  # a bar of no length changes no distance
        deaths[0, -len(few) :, 0], deaths[1, :, 0] = np.sort(few[:, 1]), np.sort(many[:, 1])
        return summed_distances(deaths, np.array([[0, 1]]), order)[0]
    return match(few, many, order, ground).distance


def _on_axis(bars: Array) -> bool:
    """Whether all bars are born at 0, with deaths whose squared ratios cannot underflow."""
    return not bars[:, 0].any() and 1e-60 < bars[:, 1].min() <= bars[:, 1].max() < 1e60


def bottleneck(left: Iterable[ArrayLike], right: Iterable[ArrayLike]) -> Array:
    """The exact bottleneck distance: the least max ‖x − m(x)‖∞ over the same matchings.

    >>> bottleneck([[[0, 4], [1, 2]]], [[[1, 4]]])
    array([1.])
    """
    return np.array([least_limit(a, b) for a, b in _as_pairs(left, right)])


def sliced_wasserstein(
    left: Iterable[ArrayLike], right: Iterable[ArrayLike], directions: int = 50
) -> Array:
    """The sliced Wasserstein distance (Carrière, Cuturi and Oudot 2017).

    Each diagram is joined by the other's nearest points on the diagonal. The distance is the mean
    1-Wasserstein distance of their projections on evenly spaced lines, from the angle −π/2 on.

    >>> sliced_wasserstein([[[0, 4]]], [[]], directions=2)
    array([2.])
    """
    check_count(directions, "directions")
    if directions > MAX_DIRECTIONS:
        raise ValueError(f"directions must be {MAX_DIRECTIONS:,} at most, not {directions:,}")
    angles = np.linspace(-np.pi / 2, np.pi / 2, directions, endpoint=False)
    lines = np.column_stack((np.cos(angles), np.sin(angles)))
    blocks = np.array_split(lines, math.ceil(directions / 64))  # bounds the memory
    pairs = _as_pairs(left, right, math.inf)
    return np.array([sum(_slices(a, b, block) for block in blocks) for a, b in pairs]) / directions


def _slices(left: Array, right: Array, lines: Array) -> float:
    """The 1-Wasserstein distances along these lines, summed."""

    def project(bars: Array, others: Array) -> Array:
        points = np.concatenate((bars, others.mean(axis=1, keepdims=True).repeat(2, axis=1)))
        # Not a matrix product, whose rounding may depend on the order of the points.
        return np.sort(lines[:, :1] * points[:, 0] + lines[:, 1:] * points[:, 1])

    return np.abs(project(left, right) - project(right, left)).sum()


def check_metric(order: object, ground: object = math.inf) -> None:
    if not isinstance(order, Real) or not 1 <= float(order) <= MAX_ORDER:
        raise ValueError(
            f"order must be a number from 1 to {MAX_ORDER:g}, not {order!r} "
            "(the infinite order is the bottleneck distance)"
        )
    if not isinstance(ground, Real) or not float(ground) >= 1:
        raise ValueError(f"ground must be a number of at least 1, or math.inf, not {ground!r}")


def _as_pairs(
    left: Iterable[ArrayLike], right: Iterable[ArrayLike], most: float = MAX_BARS
) -> list[tuple[Array, Array]]:
    lefts, rights = _as_diagrams(left, "left"), _as_diagrams(right, "right")
    if len(lefts) != len(rights):
        raise ValueError(f"left has {len(lefts)} diagrams, but right has {len(rights)}")
    if (largest := max(map(len, lefts + rights))) > most:
        raise ValueError(
            f"an exact distance takes {most:,} bars at most, but a diagram has {largest:,}: "
            "use sliced_wasserstein"
        )
    return list(zip(lefts, rights, strict=True))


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
