"""The alpha filtration of a Delaunay triangulation, in squared radii.

A simplex enters at the radius of its smallest circumsphere if that sphere is empty. Otherwise it
enters with its first coface (Edelsbrunner and Mücke 1994).

Invariant: no simplex enters after a coface, even after rounding.
"""

import numpy as np
from numba import njit

from embedscope.checks import Array

# A circumradius loses as many digits as its simplex is flat. Below this squared ratio of volume
# to side lengths, fewer than about nine would be left.
FLATNESS_LIMIT = 1e-14

Vector = tuple[float, float, float]


@njit(cache=True)
def _between(points: Array, start: int, end: int) -> Vector:
    tail, head = points[start], points[end]
    return head[0] - tail[0], head[1] - tail[1], head[2] - tail[2]


@njit(cache=True)
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@njit(cache=True)
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@njit(cache=True)
def _mix(s: float, a: Vector, t: float, b: Vector) -> Vector:
    return s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2]


@njit(cache=True, error_model="numpy")
def _tetrahedra(points: Array, corners: Array) -> tuple[Array, bool]:
    """Each tetrahedron's value, infinite outside the hull, and whether all are accurate."""
    values = np.full(len(corners), np.inf)
    accurate = True
    for tet in range(len(corners)):
        o, p, q, r = corners[tet, 0], corners[tet, 1], corners[tet, 2], corners[tet, 3]
        if max(o, p, q, r) == len(points):
            continue
        a, b, c = _between(points, o, p), _between(points, o, q), _between(points, o, r)
        aa, bb, cc = _dot(a, a), _dot(b, b), _dot(c, c)
        volume = _dot(a, _cross(b, c))
        accurate &= volume * volume > FLATNESS_LIMIT * aa * bb * cc
        centre = _mix(1.0, _mix(aa, _cross(b, c), bb, _cross(c, a)), cc, _cross(a, b))
        values[tet] = _dot(centre, centre) / (4 * volume * volume)
    return values, accurate


@njit(cache=True, error_model="numpy")
def _triangles(
    points: Array, corners: Array, across: Array, tet_values: Array
) -> tuple[Array, Array, Array, bool]:
    """Each triangle's vertices, its two tetrahedra, its value, and whether all are accurate."""
    faces = np.empty(len(across) + 1, np.uint32)
    count = 0
    for face in range(len(across)):
        if tet_values[face >> 2] < np.inf:
            faces[count] = face
            count += (face < across[face]) | (tet_values[across[face] >> 2] == np.inf)

    vertices, cofaces = np.empty((count, 3), np.uint32), np.empty((count, 2), np.uint32)
    values = np.empty(count)
    accurate = True
    for triangle in range(count):
        face, twin = faces[triangle], across[faces[triangle]]
        tet, k = face >> 2, face & 3
        o, p, q = corners[tet, (k + 1) & 3], corners[tet, (k + 2) & 3], corners[tet, (k + 3) & 3]
        vertices[triangle, 0], vertices[triangle, 1], vertices[triangle, 2] = o, p, q
        cofaces[triangle, 0], cofaces[triangle, 1] = tet, twin >> 2

        a, b = _between(points, o, p), _between(points, o, q)
        normal = _cross(a, b)
        area = _dot(normal, normal)
        accurate &= area > FLATNESS_LIMIT * _dot(a, a) * _dot(b, b)
        centre = _cross(_mix(_dot(a, a), b, -_dot(b, b), a), normal)  # times 2 area
        attached = False
        for apex in (corners[tet, k], corners[twin >> 2, twin & 3]):
            if apex < len(points):
                c = _between(points, o, apex)
                attached |= _dot(c, c) * area < _dot(c, centre)
        own = np.inf if attached else _dot(centre, centre) / (4 * area * area)
        values[triangle] = min(own, tet_values[tet], tet_values[twin >> 2])
    return vertices, cofaces, values, accurate


@njit(cache=True)
def _number_edges(vertices: Array, most: int) -> tuple[Array, Array]:
    """The distinct edges' ends, and for each triangle the edge opposite each vertex."""
    bits = int(np.log2(most)) + 3
    table = np.zeros(1 << bits, np.uint32)  # open addressing; holds the edge's number plus one
    ends, sides = np.empty((most, 2), np.uint32), np.empty_like(vertices)
    count = 0
    for triangle in range(len(vertices)):
        for k in range(3):
            p, q = vertices[triangle, (k + 1) % 3], vertices[triangle, (k + 2) % 3]
            low, high = min(p, q), max(p, q)
            slot = ((low * 0x9E3779B1 + high * 0x85EBCA77) & 0xFFFFFFFF) >> (32 - bits)
            while table[slot] and (
                ends[table[slot] - 1, 0] != low or ends[table[slot] - 1, 1] != high
            ):
                slot = (slot + 1) & (len(table) - 1)
            if not table[slot]:
                ends[count, 0], ends[count, 1] = low, high
                count += 1
                table[slot] = count
            sides[triangle, k] = table[slot] - 1
    return ends[:count], sides


@njit(cache=True)
def _edges(points: Array, vertices: Array, sides: Array, values: Array, count: int) -> Array:
    """Each edge's value. An obtuse angle lies inside the sphere on the edge opposite."""
    own, first_coface = np.zeros(count), np.full(count, np.inf)
    for triangle in range(len(vertices)):
        for k in range(3):
            apex, edge = vertices[triangle, k], sides[triangle, k]
            p, q = vertices[triangle, (k + 1) % 3], vertices[triangle, (k + 2) % 3]
            span = _between(points, p, q)
            obtuse = _dot(_between(points, apex, p), _between(points, apex, q)) < 0
            own[edge] = max(own[edge], np.inf if obtuse else _dot(span, span) / 4)
            first_coface[edge] = min(first_coface[edge], values[triangle])
    for edge in range(count):
        own[edge] = min(own[edge], first_coface[edge])
    return own


@njit(cache=True)
def filtration(
    points: Array, corners: Array, across: Array
) -> tuple[Array, Array, Array, Array, Array, Array, bool]:
    """Edge ends and values; triangle sides, cofaces and values; tetrahedron values; accuracy."""
    tet_values, solid = _tetrahedra(points, corners)
    vertices, cofaces, values, wide = _triangles(points, corners, across, tet_values)
    # By Euler's formula, a triangulated ball has fewer edges than vertices and triangles.
    ends, sides = _number_edges(vertices, len(points) + len(vertices))
    edge_values = _edges(points, vertices, sides, values, len(ends))
    return ends, edge_values, sides, cofaces, values, tet_values, solid and wide
