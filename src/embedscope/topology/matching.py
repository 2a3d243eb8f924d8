"""The exact optimal matching of two persistence diagrams under the L∞ ground metric.

Matching two points pays only if it costs less than sending both to the diagonal, which leaves a
sparse graph. Shortest augmenting paths solve the assignment on it: each left point (a row) takes
a right point (a column) or the diagonal, and a column that no row takes goes to the diagonal.

Invariant: a free column has price 0, and every row placed so far holds its cheapest option at
the current prices.
"""

import numpy as np
from numba import njit

from embedscope.checks import Array

DIAGONAL = -1

# Costs are measured against the best matching known. A total below this share of it has lost
# digits, so the matching is found again at the finer scale.
RESOLUTION = 1e-5
SMALLEST = 1e-300


@njit(cache=True)
def _power(value: float, order: float) -> float:
    return value * value if order == 2 else value if order == 1 else value**order


@njit(cache=True, forceinline=True)
def _gap(left: Array, row: int, right: Array, column: int) -> float:
    return max(abs(left[row, 0] - right[column, 0]), abs(left[row, 1] - right[column, 1]))


@njit(cache=True, forceinline=True)
def _height(bars: Array, index: int) -> float:
    return (bars[index, 1] - bars[index, 0]) / 2


@njit(cache=True)
def _diagonal_costs(bars: Array, order: float, scale: float) -> Array:
    """In units in which some matching costs at most 1, so any cost above 1 may stand as 2."""
    costs = np.empty(len(bars))
    for index in range(len(bars)):
        costs[index] = min(_power(_height(bars, index) * scale, order), 2.0)
    return costs


@njit(cache=True)
def _paying_pairs(
    left: Array, right: Array, order: float, scale: float
) -> tuple[Array, Array, Array]:
    """For each row, the columns that beat the diagonal, and by how much (a negative cost).

    Two points lie |Δmidpoint| + |Δheight| apart, so such a column's midpoint is within
    2 ** (1 / order) of the row's heights of its own. `right` is sorted by midpoint.
    """
    row_costs = _diagonal_costs(left, order, scale)
    column_costs = _diagonal_costs(right, order, scale)
    births, deaths = right[:, 0].copy(), right[:, 1].copy()
    sums = births + deaths
    reach = 2 * 2 ** (1 / order) * (1 + 1e-12)
    starts = np.zeros(len(left) + 1, np.int64)
    columns = np.empty(32 * (len(left) + len(right)), np.uint32)
    costs, window = np.empty(len(columns)), np.empty(len(right))
    count = 0
    for row in range(len(left)):
        if count + len(right) > len(columns):
            columns, costs = np.concatenate((columns, columns)), np.concatenate((costs, costs))
        birth, death = left[row, 0], left[row, 1]
        span = reach * _height(left, row)
        first = np.uint64(np.searchsorted(sums, birth + death - span))
        stop = np.uint64(np.searchsorted(sums, birth + death + span, "right"))
        for column in range(first, stop):
            gap = max(abs(birth - births[column]), abs(death - deaths[column]))
            window[column] = _power(gap * scale, order) - row_costs[row] - column_costs[column]
        for column in range(first, stop):
            columns[count], costs[count] = column, window[column]
            count += window[column] < 0
        starts[row + 1] = count
    return starts, columns, costs


@njit(cache=True, forceinline=True)
def _nearest(queue: Array, first: int, stop: int, lengths: Array) -> int:
    """Swap the column with the shortest path to the front of `queue[first:stop]`."""
    place, least = first, np.inf
    for index in range(first, stop):
        if lengths[queue[index]] < least:
            place, least = index, lengths[queue[index]]
    queue[first], queue[place] = queue[place], queue[first]
    return queue[first]


@njit(cache=True)
def _assign(starts: Array, columns: Array, costs: Array, rows: Array, width: int) -> Array:
    """Each row's pair, as an index into `columns`, or DIAGONAL, which costs 0."""
    held = np.full(len(rows), DIAGONAL)
    owners, prices = np.full(width, -1), np.zeros(width)
    lengths = np.full(width, np.inf)
    via_row, via_pair = np.empty(width, np.int64), np.empty(width, np.int64)
    queue, settled_at = np.empty(width, np.uint32), np.empty(width)
    for source in rows:
        # The best way found so far to end the path: `last_row` takes `last_pair`.
        best, last_row, last_pair = 0.0, source, DIAGONAL
        row, offset, settled, queued = source, 0.0, 0, 0
        while True:
            for pair in range(starts[row], starts[row + 1]):
                column = columns[pair]
                length = offset + costs[pair] + prices[column]
                if length < min(best, lengths[column]):
                    if owners[column] < 0:
                        best, last_row, last_pair = length, row, pair
                        continue
                    if lengths[column] == np.inf:
                        queue[queued] = column
                        queued += 1
                    lengths[column], via_row[column], via_pair[column] = length, row, pair
            if settled == queued:
                break
            column = _nearest(queue, settled, queued, lengths)
            if lengths[column] >= best:
                break
            row = owners[column]
            offset = lengths[column] - costs[held[row]] - prices[column]
            settled_at[settled], lengths[column] = lengths[column], -np.inf
            settled += 1
            if offset < best:
                best, last_row, last_pair = offset, row, DIAGONAL

        for index in range(settled):
            prices[queue[index]] += best - settled_at[index]
        for index in range(queued):
            lengths[queue[index]] = np.inf
        while True:
            freed, held[last_row] = held[last_row], last_pair
            if last_pair != DIAGONAL:
                owners[columns[last_pair]] = last_row
            if last_row == source:
                break
            last_row, last_pair = via_row[columns[freed]], via_pair[columns[freed]]
    return held


@njit(cache=True)
def _moves(left: Array, right: Array, held: Array, columns: Array) -> Array:
    """How far the matching moves each point. A matched pair counts once, under its row."""
    moves = np.empty(len(left) + len(right))
    for column in range(len(right)):
        moves[len(left) + column] = _height(right, column)
    for row in range(len(left)):
        if held[row] == DIAGONAL:
            moves[row] = _height(left, row)
        else:
            moves[row] = _gap(left, row, right, columns[held[row]])
            moves[len(left) + columns[held[row]]] = 0
    return moves


@njit(cache=True)
def _norm(moves: Array, order: float) -> float:
    largest = moves.max()
    total = 0.0
    for move in moves:
        total += _power(move / largest, order) if move > 0 else 0.0
    return largest * total ** (1 / order)


@njit(cache=True)
def distance(left: Array, right: Array, order: float) -> float:
    """The Wasserstein distance of two (k, 2) diagrams."""
    if len(left) + len(right) == 0:
        return 0.0
    if len(left) > len(right):
        left, right = right, left
    right = right[(right[:, 0] + right[:, 1]).argsort()]
    rows = (left[:, 0] - left[:, 1]).argsort()
    found = _norm(_moves(left, right, np.full(len(left), DIAGONAL), np.empty(0, np.uint32)), order)
    while found > SMALLEST:
        scale = 1 / found
        starts, columns, costs = _paying_pairs(left, right, order, scale)
        held = _assign(starts, columns, costs, rows, len(right))
        found = _norm(_moves(left, right, held, columns), order)
        if _power(found * scale, order) > RESOLUTION:
            break
    return found
