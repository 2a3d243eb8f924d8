"""The exact bottleneck distance of two persistence diagrams, by minimax augmenting paths.

A matching within a limit exists if the left points further than that from the diagonal can all
be given partners within it, and, separately, the right points can (Mendelsohn-Dulmage theorem).
So each side is placed on its own, and the limit rises only when a point cannot be placed.

Invariant: the limit is a gap or a height as computed, and never exceeds the distance.
"""

import numpy as np
from numba import njit

from embedscope.checks import Array


@njit(cache=True)
def _search(
    bars: Array, others: Array, owners: Array, via: Array, source: int, limit: float
) -> tuple[int, float]:
    """The column at which the easiest path from `source` ends, or -1, and the limit it needs.

    The path ends at a free column, or at one whose owner leaves for the diagonal.
    """
    needs, seen = np.full(len(others), np.inf), np.zeros(len(others), np.bool_)
    row, end, best = source, -1, (bars[source, 1] - bars[source, 0]) / 2
    while best > limit:
        nearest, least = -1, np.inf
        for column in range(len(others)):
            if seen[column]:
                continue
            gap = max(abs(bars[row, 0] - others[column, 0]), abs(bars[row, 1] - others[column, 1]))
            if gap < needs[column]:
                needs[column], via[column] = gap, row
            if owners[column] < 0:
                if needs[column] < best:
                    end, best = column, needs[column]
            # Of the columns within the limit, the furthest is the quickest way out of a crowd.
            elif needs[column] < least if least > limit else least < needs[column] <= limit:
                nearest, least = column, needs[column]
        if max(least, limit) >= best:
            break
        limit, seen[nearest], row = max(least, limit), True, owners[nearest]
        height = (bars[row, 1] - bars[row, 0]) / 2
        if height < best:
            end, best = nearest, height
    return end, max(best, limit)


@njit(cache=True)
def _place(bars: Array, others: Array, rows: Array, limit: float) -> float:
    """The least limit, from this one up, within which every bar has a partner or the diagonal."""
    owners, held = np.full(len(others), -1), np.full(len(bars), -1)
    via = np.empty(len(others), np.int64)
    for source in rows:
        if (bars[source, 1] - bars[source, 0]) / 2 <= limit:
            break
        column, limit = _search(bars, others, owners, via, source, limit)
        while column >= 0:
            row = via[column]
            owners[column] = row
            held[row], column = column, held[row]
    return limit


def least_limit(left: Array, right: Array) -> float:
    """The bottleneck distance of two (k, 2) diagrams."""
    limit = 0.0
    for bars, others in ((left, right), (right, left)):
        limit = _place(bars, others, (bars[:, 0] - bars[:, 1]).argsort(), limit)
    return limit
