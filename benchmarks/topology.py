"""The delay grid and sampled clouds against GUDHI, SciPy, POT and, if it is installed, HomCloud."""

from functools import partial
from importlib.util import find_spec
from itertools import product

import numpy as np
from harness import measure, show, stsb_pairs

import embedscope as es

GRID = list(product([1, 2, 4, 8, 16], repeat=2))


def gudhi_diagram(cloud, homology=1):
    import gudhi

    tree = gudhi.AlphaComplex(points=cloud, precision="fast").create_simplex_tree()
    tree.compute_persistence()
    bars = tree.persistence_intervals_in_dimension(homology).reshape(-1, 2)
    return bars[np.isfinite(bars[:, 1])]


def by_savings(left, right):
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    a, b = ((np.diff(bars)[:, 0] / 2) ** 2 for bars in (left, right))
    savings = np.minimum(cdist(left, right, "chebyshev") ** 2 - a[:, None] - b, 0)
    return np.sqrt(max(a.sum() + b.sum() + savings[linear_sum_assignment(savings)].sum(), 0))


def by_pot(left, right):
    from gudhi.wasserstein import wasserstein_distance

    return wasserstein_distance(1e3 * left, 1e3 * right, order=2) / 1e3


def our_cell(clouds):
    diagrams = es.diagrams(clouds)
    return es.wasserstein(diagrams[::2], diagrams[1::2])


def their_cell(distance, clouds):
    diagrams = [gudhi_diagram(cloud) for cloud in clouds]
    return list(map(distance, diagrams[::2], diagrams[1::2], strict=True))


def homcloud_cell(clouds):
    import homcloud.interface as hc

    diagrams = [hc.PDList.from_alpha_filtration(cloud).dth_diagram(1) for cloud in clouds]
    pairs = zip(diagrams[::2], diagrams[1::2], strict=True)
    return [hc.distance.wasserstein(left, right) for left, right in pairs]


def grid(cell, vectors):
    cell(es.delay_embed(vectors[:2], 1, 8))
    return lambda: np.array([cell(es.delay_embed(vectors, *setting)) for setting in GRID])


def our_sampled(vectors, components):
    from embedscope.topology.sampled import sampled_distances

    pairs = np.arange(len(vectors)).reshape(-1, 2)
    sampled_distances(vectors, pairs[:1], components)
    return lambda: sampled_distances(vectors, pairs, components)


def their_sampled(vectors, components):
    def distance(*clouds):
        return by_savings(*(np.sqrt(gudhi_diagram(cloud, 0)) for cloud in clouds))

    distance(*vectors[:2, components[0]])
    pairs = vectors.reshape(-1, 2, vectors.shape[1])
    return lambda: [np.mean([distance(*pair[:, own]) for own in components]) for pair in pairs]


def run():
    from embedscope.topology.sampled import draw_components

    texts = stsb_pairs(40)[["text1", "text2"]].to_numpy().ravel()
    vectors = es.embed("minilm", texts).astype(float)
    peers = {
        "GUDHI `fast` + SciPy": (partial(their_cell, by_savings), 40),
        "GUDHI `fast` + POT": (partial(their_cell, by_pot), 8),
    }
    if find_spec("homcloud"):
        peers["HomCloud"] = homcloud_cell, 8
    for name, (cell, pairs) in peers.items():
        ours = measure(grid, our_cell, vectors[: 2 * pairs])
        theirs = measure(grid, cell, vectors[: 2 * pairs])
        np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-6)
        show(f"Delay grid, {pairs} pairs", name, ours, theirs, "equal to 1e-6")

    components = draw_components(vectors.shape[1], 4, 1024)
    ours, theirs = (measure(side, vectors, components) for side in (our_sampled, their_sampled))
    np.testing.assert_allclose(ours[0], theirs[0], rtol=1e-6)
    show("1,024 sampled clouds, 40 pairs", "A GUDHI + SciPy loop", ours, theirs, "equal to 1e-6")
