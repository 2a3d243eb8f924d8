"""The paper's method: distances between the persistence diagrams of delay clouds."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from embedscope.checks import Array
from embedscope.similarity.cells import delay_diagrams
from embedscope.topology import distances


def diagram_distances(
    by_homology: Sequence[Sequence[Array]],
    ends: Array,
    *,
    distance: str,
    order: float = 2,
    ground: float = math.inf,
    directions: int = 0,
) -> tuple[Array, float]:
    """(1, pairs) distances, and how many numbers a sentence's diagrams hold on average.

    Several homologies combine as if their bars were one diagram, matched only within a homology.
    """
    measure, norm = {
        "wasserstein": (partial(distances.wasserstein, order=order, ground=ground), order),
        "bottleneck": (partial(distances.bottleneck), math.inf),
        "sliced": (partial(distances.sliced_wasserstein, directions=directions), 1),
    }[distance]
    parts = np.array(
        [measure(*([bars[text] for text in side] for side in ends.T)) for bars in by_homology]
    )
    largest = parts.max(0)
    combined = largest * np.linalg.norm(parts / np.where(largest, largest, 1), norm, axis=0)
    numbers = sum(np.mean([diagram.size for diagram in bars]) for bars in by_homology)
    return combined[None], float(numbers)


def delay_distances(
    vectors: Array,
    ends: Array,
    *,
    delay: int,
    stride: int,
    homology: Sequence[int],
    persistence: Mapping[str, Any],
    metric: Mapping[str, Any],
) -> tuple[Array, float]:
    """Both steps in one."""
    cell = partial(delay_diagrams, vectors, delay=delay, stride=stride, **persistence)
    return diagram_distances([cell(homology=degree) for degree in homology], ends, **metric)
