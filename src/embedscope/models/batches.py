"""Batches that need no padding, so that no vector depends on its neighbours."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import torch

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


def in_batches[T](
    lengths: Iterable[int], compute: Callable[[list[int]], T]
) -> Iterator[tuple[list[int], T]]:
    """Each batch of indices with its result. One that runs out of memory is done in halves."""
    waiting = list(by_length(lengths))[::-1]
    while waiting:
        batch = waiting.pop()
        try:
            yield batch, compute(batch)
        except RuntimeError as error:
            # On a CPU, torch has no class of error for this.
            full = isinstance(error, torch.OutOfMemoryError) or "allocate memory" in str(error)
            if not full or len(batch) == 1:
                raise
            waiting += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
