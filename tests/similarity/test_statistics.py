from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

from embedscope.similarity import statistics

DESIGNS = {
    "no text recurs": np.arange(300).reshape(-1, 2),
    "queries with ten answers": np.c_[np.arange(300) // 10, 30 + np.arange(300)],
    "all pairs of 30 texts": np.array(list(combinations(range(30), 2))),
}


def simulate(rng, ends, link):
    """Each text moves all its pairs' distances and scores, which correlate by `link`."""
    mix = [[1, link], [0, np.sqrt(1 - link**2)]]
    values = rng.normal(size=(ends.max() + 1, 2))[ends].sum(1) + rng.normal(size=(len(ends), 2))
    return (values @ mix).T


def test_correlations_equal_scipy():
    rng = np.random.default_rng(0)
    distances, (scores, given) = rng.normal(size=(3, 80)).round(1), rng.normal(size=(2, 80)).round()
    for row, found in zip(distances, statistics.spearman(distances, scores), strict=True):
        assert found == pytest.approx(stats.spearmanr(row, scores).statistic)
    assert statistics.pearson(distances, scores)[0] == pytest.approx(
        stats.pearsonr(distances[0], scores).statistic
    )
    x, y, z = stats.rankdata([distances[0], scores, given], axis=1)
    residuals = [side - np.polyval(np.polyfit(z, side, 1), z) for side in (x, y)]
    assert statistics.partial_spearman(distances, scores, given)[0] == pytest.approx(
        stats.pearsonr(*residuals).statistic
    )


def test_weighted_ranks_equal_those_of_repeated_rows():
    rng = np.random.default_rng(0)
    values, counts = rng.normal(size=40).round(1), rng.integers(1, 5, 40)
    found = statistics._weighted_ranks(statistics._ties(values), counts[:, None] / counts.sum())
    expected = stats.zscore(stats.rankdata(values.repeat(counts)))
    np.testing.assert_allclose(found[:, 0].repeat(counts), expected, atol=1e-12)


@pytest.mark.parametrize("design", DESIGNS)
def test_intervals_cover_the_truth(design):
    rng, ends = np.random.default_rng(0), DESIGNS[design]
    truth = 6 / np.pi * np.arcsin(-0.5 / 2)
    covered = []
    for seed in range(150):
        distances, scores = simulate(rng, ends, -0.5)
        parts = (
            statistics.spearman(distances, scores),
            statistics.bootstrap(distances[None], scores, ends, seed)[0],
            statistics.influence(distances, scores),
        )
        low, high = statistics.correlation_interval(*parts, ends)
        covered.append(low <= truth <= high)
    assert 0.86 <= np.mean(covered) <= 0.99


@pytest.mark.parametrize("design", DESIGNS)
def test_searching_a_grid_of_noise_is_rarely_significant(design):
    rng, ends = np.random.default_rng(0), DESIGNS[design]
    searched, naive = [], []
    for seed in range(40):
        grid = np.array([simulate(rng, ends, 0)[0] for _ in range(25)])
        scores = simulate(rng, ends, 0)[1]
        searched.append(
            statistics.search_p_value(statistics.standard_ranks(grid), scores, ends, seed)
        )
        best = grid[statistics.spearman(grid, scores).argmin()]
        naive.append(stats.spearmanr(best, scores, alternative="less").pvalue)
    assert np.mean(np.less(searched, 0.05)) <= 0.15 < 0.5 < np.mean(np.less(naive, 0.05))


def test_a_planted_cell_is_significant():
    rng, ends = np.random.default_rng(0), DESIGNS["no text recurs"]
    planted, scores = simulate(rng, ends, -0.5)
    grid = np.vstack([rng.normal(size=(24, len(ends))), planted])
    assert statistics.search_p_value(statistics.standard_ranks(grid), scores, ends, 0) < 0.001


def test_five_pairs_get_an_exact_p_value():
    grid, scores = np.random.default_rng(0).normal(size=(4, 5)), np.arange(5.0)

    def best(order):
        return min(stats.spearmanr(row, order).statistic for row in grid)

    expected = np.mean([best(order) <= best(scores) + 1e-9 for order in permutations(scores)])
    ranks, ends = statistics.standard_ranks(grid), np.arange(10).reshape(5, 2)
    assert statistics.search_p_value(ranks, scores, ends, 0) == pytest.approx(expected)
