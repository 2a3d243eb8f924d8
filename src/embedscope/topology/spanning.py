"""H0 diagrams of many small clouds, and the Wasserstein distances between them.

The finite H0 bars are born at 0 and die at half the lengths of a minimum spanning tree's edges.
Such points lie on one line, where a convex cost never gains from crossing two matches. So the
optimal matching aligns the sorted deaths as an edit distance does, and to skip a death is to send
it to the diagonal, half its value away.

Deaths are stored as (sentence, rank, cloud), so that the loops over clouds can be vectorised.
"""

import numpy as np
from numba import njit

from embedscope.checks import Array


@njit(cache=True, forceinline=True)
def _span(points: Array, reach: Array) -> None:
    """Prim's algorithm. Leaves the tree's squared lengths in `reach[1:]`, and reorders points."""
    size, dimension = points.shape
    for point in range(size):
        reach[point] = np.inf
    for joined in range(1, size):
        nearest = joined
        for point in range(joined, size):
            squared = 0.0
            for axis in range(dimension):
                squared += (points[point, axis] - points[joined - 1, axis]) ** 2
            reach[point] = min(reach[point], squared)
            nearest = point if reach[point] < reach[nearest] else nearest
        reach[joined], reach[nearest] = reach[nearest], reach[joined]
        for axis in range(dimension):
            held = points[joined, axis]
            points[joined, axis], points[nearest, axis] = points[nearest, axis], held


@njit(cache=True)
def tree_deaths(vectors: Array, rows: Array, components: Array) -> Array:
    """The rising deaths, in squared radii, of each cloud of each of these rows."""
    count, size, dimension = components.shape
    deaths = np.empty((len(rows), size - 1, count))
    points, reach = np.empty((size, dimension)), np.empty(size)
    for sentence, row in enumerate(rows):
        for cloud in range(count):
            for point in range(size):
                for axis in range(dimension):
                    points[point, axis] = vectors[row, components[cloud, point, axis]]
            _span(points, reach)
            for last in range(2, size):  # an insertion sort with no branch to mispredict
                for k in range(last, 1, -1):
                    low, high = min(reach[k - 1], reach[k]), max(reach[k - 1], reach[k])
                    reach[k - 1], reach[k] = low, high
            for rank in range(size - 1):
                deaths[sentence, rank, cloud] = reach[rank + 1] / 4
    return deaths


@njit(cache=True, forceinline=True)
def _power(value: float, order: float) -> float:
    return value * value if order == 2 else value if order == 1 else value**order


@njit(cache=True, forceinline=True)
def _align(left: Array, right: Array, order: float, scale: float, table: Array) -> None:
    """Leave each cloud's least cost in `table[-1, -1]`. The table keeps two rows, in turn."""
    bars, count = left.shape
    for i in range(bars + 1):
        now, before = table[(bars - i + 1) & 1], table[(bars - i) & 1]
        for cloud in range(count):
            skip = _power(left[i - 1, cloud] * scale / 2, order)
            now[0, cloud] = before[0, cloud] + skip if i else 0.0
        for j in range(bars):
            for cloud in range(count):
                a, b = left[i - 1, cloud] * scale, right[j, cloud] * scale
                least = now[j, cloud] + _power(b / 2, order)
                if i:
                    least = min(least, before[j + 1, cloud] + _power(a / 2, order))
                    least = min(least, before[j, cloud] + _power(abs(a - b), order))
                now[j + 1, cloud] = least


@njit(cache=True)
def summed_distances(deaths: Array, pairs: Array, order: float) -> Array:
    """For each pair of sentences, the Wasserstein distances of its clouds, summed."""
    _, bars, count = deaths.shape
    sums, table = np.zeros(len(pairs)), np.zeros((2, bars + 1, count))
    for pair in range(len(pairs)):
        left, right = deaths[pairs[pair, 0]], deaths[pairs[pair, 1]]
        largest = 1e-300
        for cloud in range(count):
            largest = max(largest, left[-1, cloud], right[-1, cloud])
        # A power of two scales exactly, and keeps the costs within the range of a float.
        unit = 2.0 ** np.ceil(np.log2(largest))
        if order == 2:  # as a constant, it compiles to loops with no call to pow
            _align(left, right, 2.0, 1 / unit, table)
            for cost in table[-1, -1]:
                sums[pair] += unit * np.sqrt(cost)
        else:
            _align(left, right, order, 1 / unit, table)
            for cost in table[-1, -1]:
                sums[pair] += unit * cost ** (1 / order)
    return sums
