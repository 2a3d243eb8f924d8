"""Optimal transport between the point clouds themselves: the baseline with no persistence."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_vectors
from embedscope.topology.persistence import unit_of

MAX_POINTS = 4096
MAX_PIVOTS = 10**9


def transport(left_clouds: Iterable[ArrayLike], right_clouds: Iterable[ArrayLike]) -> Array:
    """The exact 2-Wasserstein distance of each (points, dimension) cloud to its partner.

    Each cloud has mass 1, spread evenly, and the ground metric is Euclidean. Sizes may differ.

    >>> transport([[[0, 0], [1, 0]]], [[[1, 3], [0, 3]]])
    array([3.])
    """
    lefts, rights = _as_clouds(left_clouds, "left_clouds"), _as_clouds(right_clouds, "right_clouds")
    if len(lefts) != len(rights):
        raise ValueError(f"left_clouds has {len(lefts)} clouds, but right_clouds has {len(rights)}")
    pairs = list(zip(lefts, rights, strict=True))
    for index, (a, b) in enumerate(pairs):
        if a.shape[1] != b.shape[1]:
            raise ValueError(f"pair {index} has clouds of {a.shape[1]} and {b.shape[1]} dimensions")
    return np.array([_distance(a, b) for a, b in pairs])


def _as_clouds(clouds: Iterable[ArrayLike], name: str) -> list[Array]:
    checked = [as_vectors(cloud, f"{name}[{index}]") for index, cloud in enumerate(clouds)]
    if not checked:
        raise ValueError(f"{name} is empty")
    if (largest := max(map(len, checked))) > MAX_POINTS:
        raise ValueError(f"transport takes {MAX_POINTS:,} points at most, but got {largest:,}")
    return checked


def _distance(left: Array, right: Array) -> float:
    from scipy.spatial.distance import cdist

    unit = max(unit_of(left), unit_of(right))
    costs = cdist(left / unit, right / unit, "sqeuclidean")
    solve = by_assignment if len(left) == len(right) else by_simplex
    # A solver's error is a share of the largest cost. An optimal plan moves mass in multiples of
    # 1 / lcm, so it uses no cost above lcm times a known total, and those can be cut down.
    ceiling = costs.max()
    while ceiling > 0:
        total = solve(np.minimum(costs, ceiling) / ceiling) * ceiling
        needed = 2 * math.lcm(*costs.shape) * total
        if needed > ceiling / 1000:
            return math.sqrt(total) * unit
        ceiling = needed
    return 0.0


def by_assignment(costs: Array) -> float:
    """The least mean cost for clouds of equal size, where some optimal plan is a permutation."""
    from scipy.optimize import linear_sum_assignment

    return costs[linear_sum_assignment(costs)].mean()


def by_simplex(costs: Array) -> float:
    """The least mean cost, by POT's network simplex. Costs must be of a size near 1."""
    import ot

    rows, columns = costs.shape
    # Whole masses stay exact, so no rounding residue travels along a costly edge.
    supply, demand = np.full(rows, float(columns)), np.full(columns, float(rows))
    return float(ot.emd2(supply, demand, costs, numItermax=MAX_PIVOTS)) / costs.size
