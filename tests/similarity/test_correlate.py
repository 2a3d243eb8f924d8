import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import distance
from sklearn.decomposition import PCA

import embedscope as es
import planted
from embedscope.inputs.shipped import shipped_pairs
from embedscope.similarity import baselines
from embedscope.similarity.correlation import correlate_results
from embedscope.similarity.delay import delay_distances
from embedscope.similarity.luck import small_samples
from embedscope.similarity.results import Result
from embedscope.similarity.splits import number_pairs
from oracles import dense_wasserstein, exact_diagram

VECTORS, TEXTS, PAIRS = planted.scored_pairs(60)
ENDS, FILES = np.arange(120).reshape(2, 60).T, np.zeros(60, int)
SMALL = {"delays": [1, 2], "strides": [1, 2], "perplexities": [8], "repeats": 2}


def test_the_papers_five_pairs_give_its_table():
    pairs = shipped_pairs("paper-five")
    texts = [*pairs["text1"], *pairs["text2"]]
    vectors = es.embed("minilm", texts)
    table = es.correlate(vectors, texts, pairs, methods=["delay"]).set_index(["delay", "stride"])
    found = table.loc[[(1, 8), (16, 4)], ["pearson", "spearman"]]
    assert found.round(2).to_numpy().tolist() == [[-0.83, -1.0], [-0.96, -0.9]]
    assert set(table["chosen_on"]) == {"in-sample"}

    diagrams = es.diagrams(es.delay_embed(vectors, 1, 8))
    homcloud = [7.88889, 7.19031, 6.88393, 6.71553, 4.67881]
    np.testing.assert_allclose(1e4 * es.wasserstein(diagrams[:5], diagrams[5:]), homcloud, 1e-4)


def test_every_method_finds_planted_similarity_and_one_setting_is_chosen_on_dev():
    methods = ["delay", "sampled", "transport", "tsne", "pca", "projection", "cosine"]
    table = es.correlate(VECTORS, TEXTS, PAIRS, methods=methods, **SMALL)
    assert not table.duplicated(["split", "method", "setting"]).any()
    dev = table[table["split"] == "dev"]
    for method, chosen in table[table["selected"]].groupby("method"):
        grid = dev[dev["method"] == method].sort_values(["spearman", "pearson"])
        assert chosen["setting"].tolist() == [grid["setting"].iloc[0]] * 3
        assert chosen["split"].tolist() == ["all", "dev", "test"]
        assert chosen["spearman_high"].iloc[0] < -0.2
    assert set(table["method"][table["selected"]]) == set(methods)


def test_the_test_split_has_no_say_in_the_choice():
    pairs, _ = number_pairs({"dev": PAIRS[:30], "test": PAIRS[30:]}, 0)
    scores, noise = PAIRS["score"].to_numpy(), np.random.default_rng(0).normal(size=60)
    results = [
        Result("m", "best overall", np.r_[2 * noise[:30] - scores[:30], -scores[30:]][None], 1),
        Result("m", "best on dev", np.r_[-scores[:30], scores[30:]][None], 1),
        Result("other", "near", np.r_[0.1 * noise[:30] - scores[:30], -scores[30:]][None], 1),
    ]
    table, differences = correlate_results(results, noise, pairs, 0)
    assert table.query("selected and method == 'm'")["spearman"].tolist() == [-1, 1]
    assert differences.query("split == 'test'")[["difference", "low", "high"]].iloc[
        0
    ].tolist() == pytest.approx([2, 2, 2])


def test_differences_are_paired():
    pairs, _ = number_pairs({"dev": PAIRS}, 0)
    rng = np.random.default_rng(0)
    noisy = 3 * rng.normal(size=(1, 60)) - PAIRS["score"].to_numpy()
    results = [Result("a", "", noisy, 1), Result("b", "", noisy + 0.1 * rng.normal(size=60), 1)]
    table, differences = correlate_results(results, noisy[0], pairs, 0)
    widths = table["spearman_high"] - table["spearman_low"]
    assert 0 < (differences["high"] - differences["low"]).item() < widths.min() / 5


def test_the_best_of_many_looks_good_on_few_pairs():
    pairs, _ = number_pairs({"dev": PAIRS}, 0)
    noise = np.random.default_rng(0).normal(size=(25, 1, 60))
    curve = small_samples([Result("delay", "", row, 1) for row in noise], pairs, 0)
    assert curve["n"].tolist() == [5, 10, 20, 50]
    assert curve["median"].is_monotonic_increasing
    assert curve["median"].iloc[0] <= -0.8 < -0.4 < curve["median"].iloc[-1]


def test_baselines_equal_their_definitions():
    [cosine], _ = baselines.cosine(VECTORS, ENDS, FILES)
    expected = [distance.cosine(*VECTORS[pair].astype(float)) for pair in ENDS]
    np.testing.assert_allclose(cosine, expected, atol=1e-12)

    def gaps(points):
        return np.linalg.norm(points[:60] - points[60:], axis=1)

    [found], _ = baselines.pca(VECTORS, ENDS, FILES, dimensions=2)
    np.testing.assert_allclose(found, gaps(PCA(2).fit_transform(VECTORS.astype(float))), 1e-6)


@pytest.mark.parametrize("size", [3, 48, 200])
def test_the_projection_is_distributed_as_one_by_a_gaussian_matrix(size):
    steps = np.vstack([np.zeros(48), np.eye(48)[[0, -1]], np.ones(48)])
    ends = np.array([[0, 1], [0, 2], [0, 3]])
    found, _ = baselines.projection(steps, ends, np.zeros(3), dimensions=size, seeds=range(1000))
    matrices = np.random.default_rng(0).normal(size=(1000, size, 48)) / np.sqrt(size)
    expected = np.linalg.norm(matrices @ steps[1:].T, axis=1)
    assert stats.ks_2samp(found, expected).pvalue.min() > 0.001


def test_several_homologies_add_their_costs():
    persistence = {"dimension": 3, "filtration": "alpha", "radii": "squared"}
    metric = {"distance": "wasserstein", "order": 3}
    [[found]], _ = delay_distances(
        VECTORS,
        ENDS[:1],
        delay=2,
        stride=1,
        homology=[0, 1],
        persistence=persistence,
        metric=metric,
    )
    clouds = es.delay_embed(VECTORS[ENDS[0]], 2, 1)
    parts = [dense_wasserstein(*(exact_diagram(c, h) for c in clouds), 3) for h in (0, 1)]
    assert found == pytest.approx(np.linalg.norm(parts, 3))


@pytest.mark.parametrize(
    "settings",
    [
        {"filtration": "rips"},
        {"distance": "bottleneck"},
        {"distance": "sliced"},
        {"ground": 2, "order": 1},
        {"dimension": 2, "radii": "plain"},
        {"homology": [0, 2]},
        {"normalize": True},
    ],
)
def test_each_setting_changes_the_result(settings):
    cell = {"methods": ["delay"], "delays": [1], "strides": [1]}
    usual, changed = (es.correlate(VECTORS, TEXTS, PAIRS, **cell | own) for own in ({}, settings))
    assert usual["pearson"][0] != changed["pearson"][0] < -0.2


def test_long_vectors():
    vectors, texts, pairs = planted.scored_pairs(20, width=1536)
    table = es.correlate(
        vectors, texts, pairs, methods=["delay", "cosine"], delays=[16], strides=[4]
    )
    expected = [distance.cosine(a, b) for a, b in zip(vectors[:20], vectors[20:], strict=True)]
    assert table["spearman"][0] < -0.5
    assert table["spearman"][1] == pytest.approx(stats.spearmanr(expected, pairs["score"])[0])


def test_an_undefined_correlation_says_so_and_is_not_chosen():
    table = es.correlate(
        VECTORS,
        TEXTS,
        PAIRS[:5],
        methods=["delay", "tsne"],
        delays=[1],
        strides=[99],
        perplexities=[30],
    )
    assert table[["pearson", "spearman", "spearman_low"]].isna().all(axis=None)
    assert not table["selected"].any()
    assert table["note"].tolist() == [
        "undefined: the distances do not vary",
        "undefined: the method does not apply to these texts",
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"methods": ["cosin"]}, "did you mean 'cosine'"),
        ({"delay": [1]}, "did you mean 'delays'"),
        ({"methods": ["delay"], "delays": [24]}, "at most 23"),
        ({"texts": ["other", *TEXTS[1:]]}, "no vector, such as 'text 0'"),
        (
            {"texts": [*TEXTS, "text 3"], "vectors": np.vstack([VECTORS, VECTORS[:1]])},
            "different vectors, such as 'text 3'",
        ),
        ({"texts": TEXTS[1:]}, "120 rows for 119"),
        ({"pairs": PAIRS.assign(score=1)}, "do not vary"),
        ({"pairs": PAIRS.assign(score=np.nan)}, "NaN"),
        ({"pairs": PAIRS.assign(split="valid")}, "pairs.split"),
        ({"pairs": pd.DataFrame({"a": [1]})}, "must have the columns"),
    ],
)
def test_bad_input_is_refused(change, message):
    given = {"vectors": VECTORS, "texts": TEXTS, "pairs": PAIRS, "methods": ["cosine"]}
    with pytest.raises(ValueError, match=message):
        es.correlate(**given | change)
