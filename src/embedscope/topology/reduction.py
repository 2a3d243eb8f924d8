"""Persistence bars of a filtered triangulation of a ball in three dimensions.

Union-find over the edges, in rising order, finds those that join components (H0). Union-find
over the dual graph, in falling order, finds the triangles that close voids (H2). Every other
edge opens a loop and every other triangle fills one, so only those enter the matrix reduction
that pairs them (H1).
"""

import numpy as np
from numba import njit

from embedscope.checks import Array


@njit(cache=True, forceinline=True)
def _root(parents: Array, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@njit(cache=True)
def join_components(
    point_count: int, ends: Array, values: Array, order: Array
) -> tuple[Array, Array]:
    """The H0 bars, and the edges that open a loop, in rising order."""
    parents = np.arange(point_count)
    bars, openers = np.zeros((point_count - 1, 2)), np.empty(len(order), np.int64)
    joined = opened = 0
    for edge in order:
        a, b = _root(parents, np.int64(ends[edge, 0])), _root(parents, np.int64(ends[edge, 1]))
        if a == b:
            openers[opened] = edge
            opened += 1
        else:
            parents[max(a, b)] = min(a, b)
            bars[joined, 1] = values[edge]
            joined += 1
    return bars, openers[:opened]


@njit(cache=True)
def join_voids(
    cofaces: Array, values: Array, tet_values: Array, order: Array
) -> tuple[Array, Array]:
    """The H2 bars, and the triangles that fill a loop, in rising order.

    The root of a region is its last tetrahedron to be filled. The outside is one region.
    """
    parents = np.arange(len(tet_values))
    outside = -1
    for tet in range(len(tet_values)):
        if tet_values[tet] == np.inf:
            outside = tet if outside < 0 else outside
            parents[tet] = outside
    bars, fillers = np.empty((len(tet_values), 2)), np.empty(len(order), np.int64)
    closed, first = 0, len(order)
    for triangle in order[::-1]:
        a = _root(parents, np.int64(cofaces[triangle, 0]))
        b = _root(parents, np.int64(cofaces[triangle, 1]))
        if a == b:
            first -= 1
            fillers[first] = triangle
        else:
            early, late = (a, b) if tet_values[a] < tet_values[b] else (b, a)
            parents[early] = late
            bars[closed, 0], bars[closed, 1] = values[triangle], tet_values[early]
            closed += 1
    return bars[:closed], fillers[first:]


@njit(cache=True, forceinline=True)
def _add(column: Array, size: int, pool: Array, start: int, stop: int, total: Array) -> int:
    """Write the sum modulo 2 of two falling lists to `total`, and return its size."""
    i = count = 0
    while i < size and start < stop:
        mine, theirs = column[i], pool[start]
        total[count] = max(mine, theirs)
        count += mine != theirs
        i += mine >= theirs
        start += theirs >= mine
    for rest in range(i, size):
        total[count] = column[rest]
        count += 1
    for rest in range(start, stop):
        total[count] = pool[rest]
        count += 1
    return count


@njit(cache=True)
def pair_loops(
    sides: Array, edge_values: Array, values: Array, openers: Array, fillers: Array
) -> Array:
    """The H1 bars.

    A column lists, latest first, the ranks of the opening edges on a triangle's boundary.
    Invariant: no two stored columns begin with the same edge.
    """
    ranks = np.full(len(edge_values), -1, np.int32)
    for rank in range(len(openers)):
        ranks[openers[rank]] = rank
    spans = np.zeros((len(openers), 2), np.int64)  # where in the pool each edge's column lies
    pool, used = np.empty(8 * len(openers), np.int32), 0
    column, spare = np.empty(len(openers) + 3, np.int32), np.empty(len(openers) + 3, np.int32)
    bars = np.empty((len(fillers), 2))
    for index, triangle in enumerate(fillers):
        a, b, c = ranks[sides[triangle, 0]], ranks[sides[triangle, 1]], ranks[sides[triangle, 2]]
        column[0], column[2] = max(a, b, c), min(a, b, c)
        column[1] = a + b + c - column[0] - column[2]
        size = (a >= 0) + (b >= 0) + (c >= 0)
        while spans[column[0], 1]:
            size = _add(column, size, pool, spans[column[0], 0], spans[column[0], 1], spare)
            for i in range(size):
                column[i] = spare[i]
        if used + size > len(pool):
            pool = np.concatenate((pool, pool))
        for i in range(size):
            pool[used + i] = column[i]
        spans[column[0], 0], spans[column[0], 1] = used, used + size
        used += size
        bars[index, 0], bars[index, 1] = edge_values[openers[column[0]]], values[triangle]
    return bars
