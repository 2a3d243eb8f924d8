"""Persistence diagrams of the alpha and Rips filtrations."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_vectors, check_choice
from embedscope.topology import alpha
from embedscope.topology.delaunay import triangulate
from embedscope.topology.limits import check_cloud_size
from embedscope.topology.reduction import join_components, join_voids, pair_loops

HOMOLOGIES = (0, 1, 2)
FILTRATIONS = ("alpha", "rips")
RADII = ("squared", "plain")

# Squared radii must stay well inside the range of a float.
MAX_EXPONENT = 400
# A bar shorter than this share of its death is rounding error on a tie, such as a right angle.
SHORTEST_BAR = 1e-13


def diagrams(
    clouds: Iterable[ArrayLike],
    homology: int = 1,
    *,
    filtration: str = "alpha",
    radii: str = "squared",
) -> list[Array]:
    """The finite bars of each (points, dimension) cloud, as (k, 2) arrays of birth and death.

    Values are radii, "squared" or "plain". A Rips simplex enters at half the length of its
    longest edge, so "alpha" and "rips" agree in homology 0. Clouds may differ in size.

    >>> square = [[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0]]
    >>> diagrams([square])
    [array([[1., 2.]])]
    >>> diagrams([square], filtration="rips", radii="plain")
    [array([[1.        , 1.41421356]])]
    """
    check_choice(homology, "homology", HOMOLOGIES)
    check_choice(filtration, "filtration", FILTRATIONS)
    check_choice(radii, "radii", RADII)
    found = [
        _diagram(as_vectors(cloud, f"clouds[{index}]"), int(homology), filtration)
        for index, cloud in enumerate(clouds)
    ]
    if not found:
        raise ValueError("clouds is empty")
    return found if radii == "squared" else [np.sqrt(bars) for bars in found]


def unit_of(coordinates: Array) -> float:
    """The power of two just above the largest coordinate. Dividing by it is exact."""
    exponent = math.frexp(np.abs(coordinates).max())[1]
    if abs(exponent) > MAX_EXPONENT:
        raise ValueError("a cloud's coordinates must be of a size between 1e-120 and 1e120")
    return 2.0**exponent


def _diagram(cloud: Array, homology: int, filtration: str) -> Array:
    check_cloud_size(len(cloud), cloud.shape[1], homology, filtration)
    unit = unit_of(cloud)  # keeps the determinants from overflowing
    points = cloud / unit
    if filtration == "rips":
        bars = rips_bars(rips_values(points), homology)
    elif (fast := fast_bars(points, homology)) is not None:
        bars = fast
    else:
        bars = alpha_tree(points).persistence_intervals_in_dimension(homology).reshape(-1, 2)
    births, deaths = bars.T
    # An infinite bar fails this test too.
    return bars.compress(deaths - births > SHORTEST_BAR * deaths, axis=0) * unit**2


def fast_bars(points: Array, homology: int) -> Array | None:
    """All bars, by the Numba kernels, or None where floating point cannot be trusted."""
    if len(points) < 4 or points.shape[1] != 3:
        return None
    corners, across, certain = triangulate(points)
    if not certain:
        return None
    ends, edge_values, sides, cofaces, values, tet_values, accurate = alpha.filtration(
        points, corners, across
    )
    if not accurate:
        return None
    components, openers = join_components(len(points), ends, edge_values, edge_values.argsort())
    if homology == 0:
        return components
    voids, fillers = join_voids(cofaces, values, tet_values, values.argsort())
    return voids if homology == 2 else pair_loops(sides, edge_values, values, openers, fillers)


def alpha_tree(points: Array) -> Any:
    """GUDHI's simplex tree in squared radii, with its persistence computed."""
    import gudhi

    tree = gudhi.AlphaComplex(points=points, precision="safe").create_simplex_tree()
    tree.compute_persistence(homology_coeff_field=2, min_persistence=-1)
    return tree


def rips_values(points: Array) -> Array:
    """The squared half length of every edge, in the order of `np.triu_indices`."""
    from scipy.spatial.distance import pdist

    return pdist(points, "sqeuclidean") / 4


def rips_bars(values: Array, homology: int) -> Array:
    """All bars of the Rips complex whose edges enter at these values."""
    from gudhi.sklearn.rips_persistence import RipsPersistence
    from scipy.spatial.distance import squareform

    matrix = squareform(values)
    # The smallest Rips complex with a k-cycle is the cross-polytope, on 2 k + 2 points.
    if len(matrix) < 2 * homology + 2:
        return np.empty((0, 2))
    rips = RipsPersistence(homology, input_type="full distance matrix", homology_coeff_field=2)
    return rips.fit_transform([matrix])[0].reshape(-1, 2)
