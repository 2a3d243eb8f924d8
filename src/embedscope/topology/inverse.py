"""Inverse analysis: from a diagram's points back to the vector components that set them."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_array
from embedscope.topology.clouds import delay_components
from embedscope.topology.distances import check_metric
from embedscope.topology.matching import DIAGONAL, match
from embedscope.topology.persistence import alpha_tree, diagrams, rips_bars, rips_values, unit_of

if TYPE_CHECKING:
    import pandas as pd

Simplex = tuple[int, ...]

# Keeps the diagrams within what the matching takes.
MAX_POINTS = 10_000


def trace(
    vector: ArrayLike,
    delay: int,
    stride: int,
    *,
    dimension: int = 3,
    homology: int = 1,
    filtration: str = "alpha",
    radii: str = "squared",
) -> pd.DataFrame:
    """The diagram of one vector's delay embedding, row for row, with what sets each value.

    `birth_simplex` and `death_simplex` number the points whose smallest circumsphere has that
    radius; for Rips they are always an edge. `birth_components` and `death_components` are those
    points' coordinates. An H0 bar is born at 0 whatever the vector, so its birth names nothing.

    >>> trace([0, 0, 2, 0, 9, 0], 1, 2, dimension=2, homology=0).death_components.tolist()
    [(0, 1, 2, 3), (2, 3, 4, 5)]
    """
    import pandas as pd

    values = as_array(vector, "vector", 1)
    components = delay_components(len(values), delay, stride, dimension)
    if len(components) > MAX_POINTS:
        raise ValueError(f"trace takes {MAX_POINTS:,} points at most: use a longer stride")
    cloud = values[components]
    [bars] = diagrams([cloud], homology, filtration=filtration, radii=radii)
    unit = unit_of(cloud)
    plain = (bars if radii == "plain" else np.sqrt(bars)) / unit
    find = _alpha_simplices if filtration == "alpha" else _rips_simplices
    pairs = find(cloud / unit, int(homology), plain) if len(bars) else []
    births = [birth if homology else () for birth, _ in pairs]
    deaths = [death for _, death in pairs]

    def named(simplices: list[Simplex]) -> list[Simplex]:
        return [tuple(np.unique(components[list(simplex)]).tolist()) for simplex in simplices]

    tuples = {
        "birth_simplex": births,
        "death_simplex": deaths,
        "birth_components": named(births),
        "death_components": named(deaths),
    }
    columns = {name: pd.Series(column, dtype=object) for name, column in tuples.items()}
    return pd.DataFrame({"birth": bars[:, 0], "death": bars[:, 1], **columns})


def explain_pair(
    first: ArrayLike,
    second: ArrayLike,
    delay: int,
    stride: int,
    *,
    order: float = 2,
    ground: float = math.inf,
    dimension: int = 3,
    homology: int = 1,
    filtration: str = "alpha",
    radii: str = "squared",
) -> pd.DataFrame:
    """The optimal matching of two vectors' diagrams, largest share of the cost first.

    A row is a matched pair, or a point sent to the diagonal, whose other side is missing. `cost`
    is the move to the power `order`, so the distance is `cost.sum() ** (1 / order)`. The shares
    sum to 1, or are all 0 if the diagrams are equal.

    >>> table = explain_pair([0, 8], [0, 6], 1, 1, dimension=1, homology=0, radii="plain")
    >>> table[["death1", "death2", "cost", "share"]]
       death1  death2  cost  share
    0     4.0     3.0   1.0    1.0
    """
    import pandas as pd

    check_metric(order, ground)
    vectors = as_array(first, "first", 1), as_array(second, "second", 1)
    options: dict[str, Any] = {"homology": homology, "filtration": filtration, "radii": radii}
    traces = [trace(vector, delay, stride, dimension=dimension, **options) for vector in vectors]
    left, right = (table[["birth", "death"]].to_numpy().copy() for table in traces)
    _, partners, moves, columns = match(left, right, float(order), float(ground))

    alone = np.setdiff1d(np.arange(len(right)), partners)
    moves = np.concatenate((moves[: len(left)], moves[len(left) + alone]))
    firsts = np.concatenate((np.arange(len(left)), np.full(len(alone), DIAGONAL)))
    seconds = np.append(columns, DIAGONAL)[np.concatenate((partners, alone))]
    table = pd.concat([_side(traces[0], firsts, "1"), _side(traces[1], seconds, "2")], axis=1)
    # Relative to the largest move, the shares survive an order at which the costs underflow.
    weights = (moves / moves.max()) ** order if moves.any() else moves
    table = table.assign(cost=moves**order, share=weights / (weights.sum() or 1))
    return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)


def _side(table: pd.DataFrame, rows: Array, suffix: str) -> pd.DataFrame:
    """These rows of a trace. DIAGONAL is no row's label, so its values come out missing."""
    both = table.birth_components + table.death_components
    side = table[["birth", "death"]].assign(components=both.map(lambda c: tuple(sorted(set(c)))))
    return side.reindex(rows).reset_index(drop=True).add_suffix(suffix)


def _identify(bars: Array, squared: Array) -> Array:
    """Which of the persistence pairs, given by their squared values, each plain bar is.

    The two agree only up to rounding, and equal bars must get different pairs.
    """
    candidates = np.sqrt(squared)
    _, partners, _, columns = match(bars, candidates, 1.0, math.inf)
    places = columns[partners]
    for row in np.flatnonzero(partners == DIAGONAL):  # a bar as short as the rounding
        places[row] = np.abs(candidates - bars[row]).max(axis=1).argmin()
    return places


def _alpha_simplices(points: Array, homology: int, bars: Array) -> list[tuple[Simplex, Simplex]]:
    tree = alpha_tree(points)
    pairs = [pair for pair in tree.persistence_pairs() if len(pair[1]) == homology + 2]
    values = np.array([[tree.filtration(simplex) for simplex in pair] for pair in pairs])
    chosen = (pairs[place] for place in _identify(bars, values))
    return [(setter(tree, points, birth), setter(tree, points, death)) for birth, death in chosen]


def setter(tree: Any, points: Array, simplex: list[int]) -> Simplex:
    """The simplex itself or, if it is attached, the coface from which it takes its value."""
    value = tree.filtration(simplex)

    def error(candidate: list[int]) -> float:
        return abs(_squared_radius(points[candidate]) - value)

    if error(simplex) > 1e-9 * value:
        star = (coface for coface, entry in tree.get_star(simplex) if entry <= value)
        simplex = min(star, key=error)
    return tuple(sorted(simplex))


def _squared_radius(corners: Array) -> float:
    """Of the smallest circumsphere, whose centre is the least-norm solution of its equations."""
    sides = corners[1:] - corners[0]
    centre = np.linalg.lstsq(sides, (sides**2).sum(axis=1) / 2)[0]
    return float(centre @ centre)


def _rips_simplices(points: Array, homology: int, bars: Array) -> list[tuple[Simplex, Simplex]]:
    """With ranks in place of lengths no two edges tie, so a bar's values name its edges."""
    values = rips_values(points)
    rising = values.argsort(kind="stable")
    ranked = rips_bars(rising.argsort() + 1.0, homology)
    edges = rising[ranked[np.isfinite(ranked[:, 1])].astype(int) - 1]
    squared = values[edges] * [homology > 0, 1]
    ends = np.stack([side[edges] for side in np.triu_indices(len(points), 1)], axis=2)
    return [
        (tuple(birth), tuple(death)) for birth, death in ends[_identify(bars, squared)].tolist()
    ]
