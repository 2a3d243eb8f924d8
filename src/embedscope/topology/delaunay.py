"""Delaunay triangulation in three dimensions, by Bowyer-Watson insertion.

Each new point removes the tetrahedra whose circumsphere holds it, and is joined to the faces of
the cavity. A vertex at infinity, numbered after the last point, closes the hull, so every
tetrahedron has four neighbours.

Invariant: every tetrahedron is positively oriented, and every sign that shaped the mesh exceeded
its rounding error. The mesh is therefore the exact one. At the first sign that cannot be
trusted, the triangulation gives up.

`corners[t, k]` is a vertex of tetrahedron t. A *face* is the number 4 t + k, and lies opposite
that vertex. `across[face]` is the same triangle as the neighbouring tetrahedron numbers it.
"""

import numpy as np
from numba import njit

from embedscope.checks import Array

# Shewchuk (1997) bounds each determinant's error by at most 17 ulps of its permanent, which is
# under 2e-14 of the products of lengths used here. Squares are compared, to avoid roots.
ERROR_SQUARED = 1e-26
UNDERFLOW = 1e-280

# The corners of each face, ordered so that (a point inside, *face) is positively oriented.
FACE_CORNERS = np.array([[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]], np.uint32)

# Scattered points make about 7 tetrahedra each and cavities of about 27 faces. Points along a
# smooth curve can need far more, and are given up.
TETRAHEDRA_PER_POINT = 16
CAVITY_LIMIT = 512

Vector = tuple[float, float, float]


@njit(cache=True)
def _offset(points: Array, vertex: int, origin: int) -> Vector:
    return (
        points[vertex, 0] - points[origin, 0],
        points[vertex, 1] - points[origin, 1],
        points[vertex, 2] - points[origin, 2],
    )


@njit(cache=True)
def _square(a: Vector) -> float:
    return a[0] * a[0] + a[1] * a[1] + a[2] * a[2]


@njit(cache=True)
def _minor(a: Vector, b: Vector) -> float:
    return a[0] * b[1] - a[1] * b[0]


@njit(cache=True)
def _volume(a: Vector, b: Vector, c: Vector) -> float:
    return a[2] * _minor(b, c) - b[2] * _minor(a, c) + c[2] * _minor(a, b)


@njit(cache=True)
def _certain(determinant: float, scale_squared: float) -> float:
    """The determinant, or 0 if rounding could have changed its sign."""
    certain = determinant * determinant > ERROR_SQUARED * scale_squared + UNDERFLOW
    return determinant if certain else 0.0


@njit(cache=True, forceinline=True)
def _side(points: Array, corners: Array, tet: int, k: int, point: int) -> float:
    """Positive if the point and corner k lie on the same side of the face opposite k."""
    a = _offset(points, corners[tet, FACE_CORNERS[k, 0]], point)
    b = _offset(points, corners[tet, FACE_CORNERS[k, 1]], point)
    c = _offset(points, corners[tet, FACE_CORNERS[k, 2]], point)
    return _certain(_volume(a, b, c), _square(a) * _square(b) * _square(c))


@njit(cache=True, forceinline=True)
def _infinite_corner(corners: Array, tet: int, infinity: int) -> int:
    for k in range(4):
        if corners[tet, k] == infinity:
            return k
    return -1


@njit(cache=True, forceinline=True)
def _conflict(points: Array, corners: Array, tet: int, point: int) -> float:
    """Positive if the point is inside the circumsphere, which on the hull is a half-space."""
    outer = _infinite_corner(corners, tet, len(points))
    if outer >= 0:
        return _side(points, corners, tet, outer, point)
    a, b = _offset(points, corners[tet, 0], point), _offset(points, corners[tet, 1], point)
    c, d = _offset(points, corners[tet, 2], point), _offset(points, corners[tet, 3], point)
    aa, bb, cc, dd = _square(a), _square(b), _square(c), _square(d)
    lifted = (aa * _volume(b, c, d) - bb * _volume(a, c, d)) + (
        cc * _volume(a, b, d) - dd * _volume(a, b, c)
    )
    return _certain(lifted, (aa * bb) * (cc * dd) * (aa + bb + cc + dd))


@njit(cache=True, forceinline=True)
def _nearby_vertex(points: Array, point: int) -> int:
    """The nearest of the first few vertices, from which the walk to the point is short."""
    nearest, least = 0, np.inf
    for vertex in range(min(point, 32 + point // 16)):
        distance = _square(_offset(points, vertex, point))
        if distance < least:
            nearest, least = vertex, distance
    return nearest


@njit(cache=True, forceinline=True)
def _locate(points: Array, corners: Array, across: Array, tet: int, point: int) -> int:
    """Walk from `tet` to a tetrahedron in conflict with the point; -1 if in doubt."""
    outer = _infinite_corner(corners, tet, len(points))
    if outer >= 0:
        tet = across[4 * tet + outer] >> 2
    entry = -1
    while _infinite_corner(corners, tet, len(points)) < 0:
        for k in range(4):
            side = 1.0 if k == entry else _side(points, corners, tet, k, point)
            if side == 0:
                return -1
            if side < 0:
                face = across[4 * tet + k]
                tet, entry = face >> 2, face & 3
                break
        else:
            break
    return tet


@njit(cache=True, forceinline=True)
def _dig(
    points: Array,
    corners: Array,
    across: Array,
    point: int,
    verdicts: Array,
    cavity: Array,
    walls: Array,
) -> tuple[int, int]:
    """Grow the cavity from `cavity[0]`. Returns its tetrahedra and walls counted, or zeros."""
    inside, outside = 2 * point + 1, 2 * point
    verdicts[cavity[0]] = inside
    size, wall_count, done = 1, 0, 0
    while done < size:
        if max(size, wall_count) + 4 > CAVITY_LIMIT:
            return 0, 0
        for k in range(4):
            face = 4 * cavity[done] + k
            neighbour = across[face] >> 2
            if verdicts[neighbour] < outside:
                conflict = _conflict(points, corners, neighbour, point)
                if conflict == 0:
                    return 0, 0
                verdicts[neighbour] = outside + (conflict > 0)
                cavity[size] = neighbour
                size += conflict > 0
            walls[wall_count] = face
            wall_count += verdicts[neighbour] == outside
        done += 1
    return size, wall_count


@njit(cache=True, forceinline=True)
def _stitch(corners: Array, across: Array, fan: Array, ranks: Array, table: Array) -> None:
    """Join the tetrahedra around a new vertex: the face on edge (a, b) meets the one on (b, a)."""
    for tet in fan:
        for k in range(1, 4):
            ranks[corners[tet, k]] = 0
    count = 0
    for tet in fan:
        for k in range(1, 4):
            rank = ranks[corners[tet, k]]
            count += rank == 0
            ranks[corners[tet, k]] = count if rank == 0 else rank
    for tet in fan:
        a, b, c = ranks[corners[tet, 1]], ranks[corners[tet, 2]], ranks[corners[tet, 3]]
        table[b, c], table[c, a], table[a, b] = 4 * tet + 1, 4 * tet + 2, 4 * tet + 3
    for tet in fan:
        a, b, c = ranks[corners[tet, 1]], ranks[corners[tet, 2]], ranks[corners[tet, 3]]
        across[4 * tet + 1] = table[c, b]
        across[4 * tet + 2] = table[a, c]
        across[4 * tet + 3] = table[b, a]


@njit(cache=True, forceinline=True)
def _cover(corners: Array, across: Array, wall: int, tet: int, apex: int) -> None:
    """Make `tet` the cone from `apex` over a wall, in place of the wall's own tetrahedron."""
    corners[tet, 0] = apex
    for k in range(3):
        corners[tet, k + 1] = corners[wall >> 2, FACE_CORNERS[wall & 3, k]]
    across[4 * tet] = across[wall]
    across[across[wall]] = 4 * tet


@njit(cache=True)
def _begin(points: Array, corners: Array, across: Array) -> bool:
    """Tetrahedron 0 joins the first four points, and 1 to 4 join its faces to infinity."""
    for k in range(4):
        corners[0, k] = k
    side = _side(points, corners, 0, 0, 0)
    if side < 0:
        corners[0, 0], corners[0, 1] = 1, 0
    for k in range(4):
        corners[k + 1, 0] = len(points)
        for j in range(3):
            corners[k + 1, 3 - j] = corners[0, FACE_CORNERS[k, j]]
        across[k], across[4 * (k + 1)] = 4 * (k + 1), k
    return side != 0


@njit(cache=True)
def triangulate(points: Array) -> tuple[Array, Array, bool]:
    """`corners`, `across` and whether they are certain, for at least four points.

    A slot that is not in use has infinity as its first corner, like some of the hull's.
    """
    capacity = TETRAHEDRA_PER_POINT * len(points) + 32
    corners = np.empty((capacity, 4), np.uint32)
    across = np.empty(4 * capacity, np.uint32)
    verdicts = np.zeros(capacity, np.uint32)
    homes = np.zeros(len(points) + 1, np.uint32)  # a tetrahedron at each vertex
    ranks = np.empty(len(points) + 1, np.uint32)
    table = np.empty((CAVITY_LIMIT // 2 + 3, CAVITY_LIMIT // 2 + 3), np.uint32)
    cavity, walls = np.empty(CAVITY_LIMIT, np.uint32), np.empty(CAVITY_LIMIT, np.uint32)
    slots = np.empty(capacity, np.uint32)  # a stack of the free slots, lowest on top
    for slot in range(capacity):
        slots[slot] = capacity - 1 - slot

    if not _begin(points, corners, across):
        return corners, across, False
    free, used = capacity - 5, 5
    _stitch(corners, across, slots[free : free + 4], ranks, table)

    for point in range(4, len(points)):
        start = _locate(points, corners, across, homes[_nearby_vertex(points, point)], point)
        if start < 0:
            return corners, across, False
        cavity[0] = start
        size, wall_count = _dig(points, corners, across, point, verdicts, cavity, walls)
        if size == 0 or wall_count > free:
            return corners, across, False
        free -= wall_count
        used = max(used, capacity - free)
        fan = slots[free : free + wall_count]
        for index in range(wall_count):
            _cover(corners, across, walls[index], fan[index], point)
            for k in range(4):
                homes[corners[fan[index], k]] = fan[index]
        _stitch(corners, across, fan, ranks, table)
        for index in range(size):
            corners[cavity[index], 0] = len(points)
            slots[free + index] = cavity[index]
        free += size
    return corners[:used], across[: 4 * used], True
