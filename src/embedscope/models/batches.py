"""Batches that need no padding, so that no vector depends on its neighbours."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

TOKENS = 2048


def by_length(lengths: Iterable[int], tokens: int = TOKENS) -> Iterator[list[int]]:
    """Lists of indices of equal length, longest first, each of about `tokens` tokens at most.

    >>> list(by_length([2, 3, 2, 2], tokens=4))
    [[1], [0, 2], [3]]
    """
    alike = defaultdict(list)
    for index, length in enumerate(lengths):
        alike[length].append(index)
    for length, indices in sorted(alike.items(), reverse=True):
        size = max(tokens // max(length, 1), 1)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))
