"""The diagrams of one cell of the delay grid."""

from embedscope.checks import Array
from embedscope.topology.clouds import delay_embed
from embedscope.topology.persistence import diagrams

VECTORS_AT_ONCE = 256


def delay_diagrams(
    vectors: Array, *, delay: int, stride: int, dimension: int, homology: int, **filtration: str
) -> list[Array]:
    found: list[Array] = []
    for start in range(0, len(vectors), VECTORS_AT_ONCE):
        clouds = delay_embed(vectors[start : start + VECTORS_AT_ONCE], delay, stride, dimension)
        found += diagrams(clouds, homology, **filtration)
    return found
