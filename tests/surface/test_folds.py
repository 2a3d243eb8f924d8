import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import planted
from embedscope.surface.folds import assign_folds, link, vector_keys


def test_groups_are_the_connected_components():
    rng = np.random.default_rng(0)
    for _ in range(30):
        first, second = rng.integers(rng.integers(50, 400), size=(2, 300))
        graph = coo_array((np.ones(300), (first, 400 + second)), shape=(800, 800))
        components = connected_components(graph, directed=False)[1][first]
        expected = [components.tolist().index(component) for component in components]
        assert link(first, second).tolist() == expected


def test_linked_items_share_a_fold():
    strings = ["Café", "cafe", "x", "y", "run", "ran", *planted.words(200)]
    vectors = planted.noise(strings)
    vectors[2], vectors[3] = 0.0, -0.0
    lemmas = [None] * 4 + ["run"] * 2 + [None] * 200
    for seed in range(10):
        table = assign_folds(strings, vector_keys(vectors), [lemmas], folds=5, seed=seed)
        assert table["fold"][0:6:2].tolist() == table["fold"][1:6:2].tolist()
        assert table["group"].nunique() == len(strings) - 3
        assert np.ptp(np.bincount(table["fold"])) <= 3
        assert not table["leaks"].any()


def test_models_that_link_different_words_keep_the_other_folds_alike():
    strings = planted.words(200)
    apart = assign_folds(strings, range(200), folds=5, seed=0)
    joined = assign_folds(strings, [*range(199), 0], folds=5, seed=0)
    assert joined["fold"].tolist() == [*apart["fold"][:199], apart["fold"][0]]


def test_random_folds_count_their_leaks():
    strings = planted.words(100)
    table = assign_folds(
        strings + [s.upper() for s in strings], range(200), folds=5, seed=0, random=True
    )
    folds = table["fold"].to_numpy()
    assert table["leaks"].sum() == 2 * np.sum(folds[:100] != folds[100:]) > 100
