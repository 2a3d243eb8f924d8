"""A pair set as numbers: its distinct texts, and the splits that are scored."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csgraph

from embedscope.checks import Array

FEWEST_TO_HALVE = 40
IN_SAMPLE = "in-sample"


def number_pairs(files: Mapping[str, pd.DataFrame], seed: int) -> tuple[pd.DataFrame, list[str]]:
    """All the pairs of a set, and its distinct texts, to which `first` and `second` point.

    `files` maps train, dev and test, or else "all", to text1, text2 and score. In the result
    `file` is that name, and so is `split`, except where "all" has been halved into dev and test.
    """
    pairs = pd.concat(files, names=["file", None]).reset_index("file").reset_index(drop=True)
    codes, texts = pd.factorize(pairs[["text1", "text2"]].to_numpy().ravel())
    ends = codes.reshape(-1, 2)
    split = pairs["file"]
    if list(files) == ["all"] and len(pairs) >= FEWEST_TO_HALVE:
        split = np.where(_first_half(ends, seed), "dev", "test")
    columns = {"first": ends[:, 0], "second": ends[:, 1], "split": split}
    return pairs[["file", "score"]].assign(**columns), texts.tolist()


def _first_half(ends: Array, seed: int) -> Array:
    """Cut between two clusters of linked pairs if that is near the middle, else through one."""
    rng = np.random.default_rng(seed)
    count = ends.max() + 1
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(count, count)).tocsr()
    cluster_count, clusters = csgraph.connected_components(graph, directed=False)
    largest = np.bincount(clusters[ends[:, 0]]).argmax()
    places = rng.permutation(cluster_count) + 1
    places[largest] = 0
    # Breadth first, neighbours stay close, so a cut through the largest cluster shares few texts.
    root = rng.choice(np.flatnonzero(clusters == largest))
    visits = csgraph.breadth_first_order(graph, root, directed=False, return_predecessors=False)
    times = np.zeros(count, int)
    times[visits] = np.arange(len(visits))

    place = places[clusters[ends[:, 0]]]
    order = np.lexsort((times[ends].max(1), place))
    gaps = np.r_[0, np.flatnonzero(np.diff(place[order])) + 1]
    cut = gaps[np.abs(gaps - len(ends) / 2).argmin()]
    return order.argsort() < (cut if abs(cut / len(ends) - 0.5) <= 0.15 else len(ends) // 2)


def scored_splits(pairs: pd.DataFrame) -> dict[str, Array]:
    """The rows of each split that gets a line in the table."""
    rows = pairs.groupby("file").indices | pairs.groupby("split").indices
    return {name: rows[name] for name in ("all", "train", "dev", "test") if name in rows}


def choosing_split(pairs: pd.DataFrame) -> str:
    """The split on which settings are chosen."""
    present = scored_splits(pairs)
    return next(name for name in ("dev", "train", "all", "test") if name in present)


def ends_of(pairs: pd.DataFrame) -> Array:
    return pairs[["first", "second"]].to_numpy()


def files_of(pairs: pd.DataFrame) -> Array:
    return pd.factorize(pairs["file"])[0]


def shared_texts(pairs: pd.DataFrame) -> int:
    """How many texts of the test split also occur where the settings are chosen."""
    choosing = choosing_split(pairs)
    seen, tested = (ends_of(pairs[pairs["split"] == name]) for name in (choosing, "test"))
    return 0 if choosing == "test" else len(np.intersect1d(seen, tested))
