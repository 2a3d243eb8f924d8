"""Persistence diagrams of the alpha filtration."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from embedscope.checks import Array, as_vectors, check_choice
from embedscope.topology.alpha import filtration
from embedscope.topology.delaunay import triangulate
from embedscope.topology.reduction import join_components, join_voids, pair_loops

MAX_POINTS = 100_000
MAX_DIMENSION = 6
# Squared radii must stay well inside the range of a float.
MAX_EXPONENT = 400
# A bar shorter than this share of its death is rounding error on a tie, such as a right angle.
SHORTEST_BAR = 1e-13


def diagrams(clouds: Iterable[ArrayLike], homology: int = 1) -> list[Array]:
    """The finite bars of each (points, dimension) cloud, as (k, 2) arrays of birth and death.

    The filtration is the alpha complex, in squared radii. Clouds may differ in size.

    >>> diagrams([[[0, 0, 0], [2, 0, 0], [0, 2, 0], [2, 2, 0]]])
    [array([[1., 2.]])]
    """
    check_choice(homology, "homology", (0, 1, 2))
    found = [
        _diagram(as_vectors(cloud, f"clouds[{index}]"), homology)
        for index, cloud in enumerate(clouds)
    ]
    if not found:
        raise ValueError("clouds is empty")
    return found


def _diagram(cloud: Array, homology: int) -> Array:
    if len(cloud) > MAX_POINTS or cloud.shape[1] > MAX_DIMENSION:
        raise ValueError(
            f"a cloud may have {MAX_POINTS:,} points in {MAX_DIMENSION} dimensions at most, "
            f"but one has shape {cloud.shape}"
        )
    # Scaling by a power of two is exact, and keeps the determinants from overflowing.
    exponent = math.frexp(np.abs(cloud).max())[1]
    if abs(exponent) > MAX_EXPONENT:
        raise ValueError("a cloud's coordinates must be of a size between 1e-120 and 1e120")
    points = cloud * 2.0**-exponent
    bars = fast_bars(points, homology)
    if bars is None:
        bars = _gudhi_bars(points, homology)
    births, deaths = bars.T
    # An infinite bar fails this test too.
    return bars.compress(deaths - births > SHORTEST_BAR * deaths, axis=0) * 4.0**exponent


def fast_bars(points: Array, homology: int) -> Array | None:
    """All bars, by the Numba kernels, or None where floating point cannot be trusted."""
    if len(points) < 4 or points.shape[1] != 3:
        return None
    corners, across, certain = triangulate(points)
    if not certain:
        return None
    ends, edge_values, sides, cofaces, values, tet_values, accurate = filtration(
        points, corners, across
    )
    if not accurate:
        return None
    components, openers = join_components(len(points), ends, edge_values, edge_values.argsort())
    if homology == 0:
        return components
    voids, fillers = join_voids(cofaces, values, tet_values, values.argsort())
    return voids if homology == 2 else pair_loops(sides, edge_values, values, openers, fillers)


def _gudhi_bars(points: Array, homology: int) -> Array:
    import gudhi

    tree = gudhi.AlphaComplex(points=points, precision="safe").create_simplex_tree()
    tree.compute_persistence(homology_coeff_field=2)
    return tree.persistence_intervals_in_dimension(homology).reshape(-1, 2)
