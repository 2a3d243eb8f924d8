"""Delay distances by giotto-tda, GUDHI and POT. It shares no code with the package.

Arguments: the settings as JSON, the file to write, the pairs' ends, and the vectors.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gudhi
import numpy as np
from gtda.time_series import TakensEmbedding  # type: ignore[import-not-found]
from gudhi.wasserstein import wasserstein_distance
from numpy.typing import NDArray

Array = NDArray[Any]


def diagrams(vector: Array, given: dict[str, Any]) -> list[Array]:
    """The finite bars of each homology."""
    embedding = TakensEmbedding(given["delay"], given["dimension"], given["stride"])
    [cloud] = embedding.fit_transform(vector[None].astype(float))
    tree = gudhi.AlphaComplex(points=cloud, precision="exact").create_simplex_tree()
    tree.compute_persistence(homology_coeff_field=2)
    every = (tree.persistence_intervals_in_dimension(k).reshape(-1, 2) for k in given["homology"])
    finite = [bars[np.isfinite(bars[:, 1])] for bars in every]
    return [np.sqrt(bars) for bars in finite] if given["radii"] == "plain" else finite


def distance(left: list[Array], right: list[Array], order: float, ground: float) -> float:
    # POT's solver has an absolute tolerance, so it takes small costs for ties.
    lengths = np.diff(np.vstack([*left, *right])).ravel()
    unit = np.median(lengths) / 100 if len(lengths) else 1
    parts = [
        wasserstein_distance(a / unit, b / unit, order=order, internal_p=ground)
        for a, b in zip(left, right, strict=True)
    ]
    return float(unit * np.linalg.norm(parts, order))


def main(settings: str, output: str, ends_file: str, vectors_file: str) -> None:
    given, ends = json.loads(settings), np.load(ends_file)
    vectors = np.load(vectors_file, mmap_mode="r")
    sample = []
    for pair in sorted(
        np.random.default_rng(given["seed"]).permutation(len(ends))[: given["pairs"]]
    ):
        left, right = (diagrams(vectors[text], given) for text in ends[pair])
        found = distance(left, right, given["order"], given["ground"])
        largest = np.vstack([*left, *right]).max(initial=0)
        sample.append({"pair": int(pair), "reference": found, "largest_death": largest})
    Path(output).write_text(json.dumps(sample), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
