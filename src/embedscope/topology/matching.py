"""The exact optimal matching of two persistence diagrams, for any order and ground norm.

Matching two points pays only if it costs less than sending both to the diagonal, which leaves a
sparse graph. Shortest augmenting paths solve the assignment on it: each left point (a row) takes
a right point (a column) or the diagonal, and a column that no row takes goes to the diagonal.

Invariant: a free column has price 0, and every row placed so far holds its cheapest option at
the current prices.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from embedscope.checks import Array

DIAGONAL = -1

# Costs are measured against the best matching known. A total below this share of it has lost
# digits, so the matching is found again at the finer scale.
RESOLUTION = 1e-5
SMALLEST = 1e-300
MAX_PAIRS = 50_000_000
TOO_DENSE = f"two diagrams have over {MAX_PAIRS:,} pairs of nearby bars: use sliced_wasserstein"

Settings = tuple[float, float, float]  # order, ground and scale


class Matching(NamedTuple):
    distance: float
    partners: Array  # each row's column, or DIAGONAL
    moves: Array  # how far each row, then each column, moves; a pair counts under its row
    columns: Array  # each column's place in the right diagram


@njit(cache=True)
def _power(value: float, order: float) -> float:
    return value * value if order == 2 else value if order == 1 else value**order


@njit(cache=True)
def _length(across: float, up: float, ground: float) -> float:
    """The ground norm of a step, scaled so that no power overflows."""
    long, short = max(abs(across), abs(up)), min(abs(across), abs(up))
    if ground == np.inf or short == 0:
        return long
    total = 1 + _power(short / long, ground)
    return long * (np.sqrt(total) if ground == 2 else total ** (1 / ground))


@njit(cache=True)
def _heights(bars: Array, ground: float) -> Array:
    """How far each point lies from the diagonal."""
    heights, slant = np.empty(len(bars)), 2 ** (1 / ground) / 2
    for index in range(len(bars)):
        heights[index] = (bars[index, 1] - bars[index, 0]) * slant
    return heights


@njit(cache=True)
def _diagonal_costs(heights: Array, order: float, scale: float) -> Array:
    """In units in which some matching costs at most 1, so any cost above 1 may stand as 2."""
    costs = np.empty(len(heights))
    for index in range(len(heights)):
        costs[index] = min(_power(heights[index] * scale, order), 2.0)
    return costs


@njit(cache=True, forceinline=True)
def _window(rising: Array, low: float, high: float) -> tuple[np.uint64, np.uint64]:
    """A range that holds every value from `low` to `high`, by a search with no branches."""
    first, last, size = 0, 0, len(rising)
    while size > 1:
        half = size >> 1
        first += half * (rising[np.uint64(first + half)] < low)
        last += half * (rising[np.uint64(last + half)] <= high)
        size -= half
    return np.uint64(first), np.uint64(last + size)


@njit(cache=True)
def _paying_pairs(
    left: Array, births: Array, deaths: Array, sums: Array, heights: Array, settings: Settings
) -> tuple[Array, Array, Array]:
    """For each row, the columns that beat the diagonal, and by how much (a negative cost).

    The columns are sorted by `sums`, twice their midpoints. In L∞ two points lie |Δmidpoint| +
    |Δheight| apart, so a paying column's midpoint is within 2 ** (1 / order) of the row's heights
    of its own. In other norms it is only known that the two bars overlap.
    """
    order, ground, scale = settings
    all_costs = _diagonal_costs(heights, order, scale)
    row_costs, column_costs = all_costs[: len(left)], all_costs[len(left) :]
    reach = 2 * 2 ** (1 / order) * (1 + 1e-12)
    starts = np.zeros(len(left) + 1, np.int64)
    columns = np.empty(32 * len(heights), np.uint32)
    costs, window = np.empty(len(columns)), np.empty(len(sums))
    count = 0
    for row in range(len(left)):
        if count > MAX_PAIRS:
            raise ValueError(TOO_DENSE)
        if count + len(sums) > len(columns):
            columns, costs = np.concatenate((columns, columns)), np.concatenate((costs, costs))
        birth, death, saving = left[row, 0], left[row, 1], row_costs[row]
        span = reach * heights[row] if ground == np.inf else np.inf
        first, stop = _window(sums, birth + death - span, birth + death + span)
        # `_power` may compute its general case and discard it, which makes this loop far slower.
        if ground == np.inf and (order == 1 or order == 2):
            for column in range(first, stop):
                gap = max(abs(birth - births[column]), abs(death - deaths[column])) * scale
                window[column] = (gap * gap if order == 2 else gap) - saving - column_costs[column]
        else:
            for column in range(first, stop):
                window[column] = 0
                if max(birth, births[column]) < min(death, deaths[column]):
                    gap = _length(birth - births[column], death - deaths[column], ground)
                    window[column] = _power(gap * scale, order) - saving - column_costs[column]
        for column in range(first, stop):
            columns[np.uint64(count)] = column  # an unsigned index needs no test for wrapping
            count += window[column] < 0
        for pair in range(np.uint64(starts[row]), np.uint64(count)):
            costs[pair] = window[columns[pair]]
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
            for pair in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                column = columns[pair]
                length = offset + costs[pair] + prices[column]
                if length < min(best, lengths[column]):
                    if owners[column] < 0:
                        best, last_row, last_pair = length, row, np.int64(pair)  # type: ignore[assignment]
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
def _moves(
    left: Array, births: Array, deaths: Array, heights: Array, partners: Array, ground: float
) -> Array:
    """How far the matching moves each row, then each column. A pair counts under its row."""
    moves = heights.copy()
    for row, column in enumerate(partners):
        if column != DIAGONAL:
            across, up = left[row, 0] - births[column], left[row, 1] - deaths[column]
            moves[row], moves[len(left) + column] = _length(across, up, ground), 0
    return moves


@njit(cache=True)
def _norm(moves: Array, order: float) -> float:
    largest = total = 0.0
    for move in moves:
        largest = max(largest, move)
    for move in moves:
        total += _power(move / largest, order) if move > 0 else 0.0
    return largest * total ** (1 / order)


def match(left: Array, right: Array, order: float, ground: float) -> Matching:
    """The optimal matching of two (k, 2) diagrams. It is quickest if `left` is the smaller."""
    sums = right[:, 0] + right[:, 1]
    by_midpoint = sums.argsort()
    right, sums = right.take(by_midpoint, axis=0), sums[by_midpoint]
    births, deaths = right.T.copy()
    heights = _heights(np.concatenate((left, right)), ground)
    rows = (-heights[: len(left)]).argsort()
    partners, moves = np.full(len(left), DIAGONAL), heights
    found = _norm(moves, order)
    while found > SMALLEST and len(left):
        scale = 1 / found
        settings = order, ground, scale
        starts, columns, costs = _paying_pairs(left, births, deaths, sums, heights, settings)
        held = _assign(starts, columns, costs, rows, len(right))
        partners = np.where(held == DIAGONAL, held, columns[held])
        moves = _moves(left, births, deaths, heights, partners, ground)
        found = _norm(moves, order)
        if found * scale > RESOLUTION ** (1 / order):
            break
    return Matching(found, partners, moves, by_midpoint)
