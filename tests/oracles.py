"""Slow, independent ways to the right answer, and clouds of every awkward kind."""

from bisect import bisect_left
from itertools import combinations

import gudhi
import numpy as np
from scipy.optimize import linear_sum_assignment


def quantised(bits):
    def make(rng, size):
        points = rng.normal(size=(size, 3))
        step = np.abs(points).max() / 2 ** (bits - 1)
        return np.round(points / step) * step

    return make


def flat(rng, size):
    rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0] if rng.random() < 0.5 else np.eye(3)
    return (rng.normal(size=(size, 3)) * [1, 1, 0]) @ rotation


def near_duplicates(rng, size):
    points = rng.normal(size=(size, 3))
    half = size // 2
    points[:half] = points[size - half :] + rng.normal(size=(half, 3)) * 10 ** -rng.uniform(5, 15)
    return points


def one_huge_coordinate(rng, size):
    points = rng.normal(size=(size, 3))
    points[rng.integers(size), rng.integers(3)] = 10 ** rng.uniform(2, 7)
    return points


def on_a_sphere(rng, size):
    points = rng.normal(size=(size, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def windows(values):
    return np.lib.stride_tricks.sliding_window_view(values, 3)


CLOUDS = {
    "gaussian": lambda rng, size: rng.normal(size=(size, 3)),
    "delay": lambda rng, size: windows(rng.normal(size=size + 2).astype(np.float32) / 20),
    "float16": lambda rng, size: windows(rng.normal(size=size + 2).astype(np.float16)),
    "4-bit": quantised(4),
    "5-bit": quantised(5),
    "6-bit": quantised(6),
    "8-bit": quantised(8),
    "relu": lambda rng, size: windows(np.maximum(rng.normal(size=size + 2), 0)),
    "flat": flat,
    "nearly flat": lambda rng, size: rng.normal(size=(size, 3)) * [1, 1, 10 ** -rng.uniform(2, 9)],
    "line": lambda rng, size: rng.normal(size=(size, 1)) * [1, 2, 3],
    "curve": lambda rng, size: windows(np.sin(np.arange(size + 2) ** 1.1 * rng.uniform(0.1, 1))),
    "sphere": on_a_sphere,
    "constant": lambda rng, size: np.full((size, 3), rng.normal()),
    "near duplicates": near_duplicates,
    "offset": lambda rng, size: rng.normal(size=(size, 3)) / 20 + 1e4,
    "scaled by 0.01": lambda rng, size: rng.normal(size=(size, 3)) / 20 * 0.01,
    "scaled by 1e-4": lambda rng, size: rng.normal(size=(size, 3)) / 20 * 1e-4,
    "one huge coordinate": one_huge_coordinate,
}


def exact_diagram(cloud, homology):
    tree = gudhi.AlphaComplex(
        points=np.array(cloud, float), precision="exact"
    ).create_simplex_tree()
    tree.compute_persistence()
    bars = tree.persistence_intervals_in_dimension(homology).reshape(-1, 2)
    return bars[np.isfinite(bars[:, 1])]


def assert_same_diagram(found, expected, tolerance=1e-7):
    """Every bar has a partner, or a length, within `tolerance` of its own coordinates."""
    for mine, theirs in ((found, expected), (expected, found)):
        mine = mine[mine[:, 1] - mine[:, 0] > 2 * tolerance * mine[:, 1]]
        theirs = theirs[np.argsort(theirs[:, 1])]
        taken = np.zeros(len(theirs), bool)
        for bar in mine:
            first, stop = np.searchsorted(
                theirs[:, 1], bar[1] * (1 + np.array([-1, 1]) * tolerance)
            )
            close = abs(theirs[first:stop, 0] - bar[0]) <= tolerance * bar[0]
            free = np.flatnonzero(close & ~taken[first:stop])
            assert len(free), f"the bar {bar} has no partner"
            taken[first + free[0]] = True


def full_rips_diagram(cloud, homology):
    """From every simplex, with no collapse and no threshold, in plain radii."""
    tree = gudhi.SimplexTree()
    for point in range(len(cloud)):
        tree.insert([point], 0)
    for a, b in combinations(range(len(cloud)), 2):
        tree.insert([a, b], np.linalg.norm(np.float64(cloud[a]) - np.float64(cloud[b])) / 2)
    tree.expansion(homology + 1)
    tree.compute_persistence(2)
    bars = tree.persistence_intervals_in_dimension(homology).reshape(-1, 2)
    return bars[np.isfinite(bars[:, 1])]


def dense_moves(left, right, ground=np.inf):
    """The textbook (n + m) × (n + m) matrix, with a diagonal slot for every point."""
    n, m = len(left), len(right)
    moves = np.zeros((n + m, n + m))
    moves[:n, :m] = np.linalg.norm(left[:, None] - right[None], ground, axis=2)
    moves[:n, m:] = np.linalg.norm(left - left.mean(axis=1)[:, None], ground, axis=1)[:, None]
    moves[n:, :m] = np.linalg.norm(right - right.mean(axis=1)[:, None], ground, axis=1)
    return moves


def dense_wasserstein(left, right, order=2, ground=np.inf):
    costs = dense_moves(left, right, ground) ** order
    return costs[linear_sum_assignment(costs)].sum() ** (1 / order)


def dense_bottleneck(left, right):
    """The least entry of the matrix at which some assignment uses no larger one."""
    moves = dense_moves(left, right)
    limits = np.unique(np.append(moves, 0))

    def allows(limit):
        return not (moves > limit)[linear_sum_assignment(moves > limit)].any()

    return limits[bisect_left(limits, True, key=allows)]
