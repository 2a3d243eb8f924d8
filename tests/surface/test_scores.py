import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import planted
from embedscope.surface.scores import score
from embedscope.surface.substrings import Pairs


def scored(kind, truth, predicted, groups=None, **columns):
    rows = {"item": range(len(truth)), "question": "1", "weight": 1.0, "control": predicted[::-1]}
    frame = pd.DataFrame(rows | {"truth": truth, "predicted": predicted} | columns)
    groups = np.arange(frame["item"].max() + 1) if groups is None else groups
    return score(frame, groups, kind, 0).set_index("metric")


def test_length_metrics_equal_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.poisson(5, 900).astype(float)
    predicted = truth + rng.normal(size=900)
    found = scored("length", truth, predicted)

    def f1(guesses):
        return metrics.f1_score(truth, np.rint(guesses), average="weighted")

    assert found.loc["mse", ["value", "baseline"]].tolist() == pytest.approx(
        [metrics.mean_squared_error(truth, predicted), truth.var()]
    )
    assert found.loc["weighted_f1", ["value", "control", "baseline"]].tolist() == pytest.approx(
        [f1(predicted), f1(predicted[::-1]), max(f1(np.full(900, n)) for n in range(15))]
    )


def test_class_metrics_equal_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.choice(["null", "NA", "verb"], 500, p=[0.6, 0.3, 0.1])
    predicted = np.where(rng.random(500) < 0.6, truth, "NA")
    found = scored("property", truth, predicted)
    assert found["value"].tolist() == pytest.approx(
        [np.mean(truth == predicted), metrics.f1_score(truth, predicted, average="macro")]
    )
    assert found.loc["accuracy", "baseline"] == pytest.approx(np.mean(truth == "null"))


def test_contains_equals_macro_f1_on_balanced_classes():
    rng = np.random.default_rng(0)
    truth = rng.choice(["yes", "no"], 800, p=[0.1, 0.9])
    predicted = np.where(rng.random(800) < 0.7, truth, "yes")
    weights = 1 / pd.Series(truth).map(pd.Series(truth).value_counts())
    expected = metrics.f1_score(truth, predicted, average="macro", sample_weight=weights)
    assert scored("contains", truth, predicted)["value"].item() == pytest.approx(expected)


@pytest.mark.parametrize("decimals", [0, 6])
def test_substring_metrics_equal_scikit_learn(decimals):
    rng = np.random.default_rng(0)
    truth = rng.random(5000) < 0.2
    odds = (rng.normal(size=5000) + 2 * truth - 1).round(decimals)
    weights = np.where(truth, 1, rng.uniform(5, 50, 5000))
    found = scored("substring", truth, odds, weight=weights)
    assert found["value"].tolist() == pytest.approx(
        [
            metrics.f1_score(truth, odds > 0, sample_weight=weights),
            metrics.average_precision_score(truth, odds, sample_weight=weights),
            metrics.roc_auc_score(truth, odds, sample_weight=weights),
            metrics.f1_score(truth, odds > 0, sample_weight=weights, average="weighted"),
        ]
    )
    share = np.average(truth, weights=weights)
    always_no = metrics.f1_score(truth, truth & False, sample_weight=weights, average="weighted")
    assert found["baseline"].tolist() == pytest.approx(
        [2 * share / (1 + share), share, 0.5, always_no]
    )
    assert ((found["low"] < found["value"]) & (found["value"] < found["high"])).all()


def test_a_direction_is_the_unweighted_mean_of_its_positions():
    found = scored("character", list("aaaab"), list("aaaaa"), question=["1"] * 4 + ["2"])
    assert found["value"].tolist() == [0.5, 1, 0]
    assert found["position"].fillna(0).tolist() == [0, 1, 2]


def test_intervals_cover_the_truth_when_groups_answer_alike():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 8)
    covered = []
    for _ in range(150):
        predicted = np.where(rng.random(100) < 0.7, "a", "b")[groups]
        row = scored("property", np.full(800, "a"), predicted, groups).loc["accuracy"]
        covered.append(row.low <= 0.7 <= row.high)
    assert 0.9 <= np.mean(covered) <= 0.99


def test_sampled_negatives_agree_with_all_pairs():
    strings = planted.words(400)
    candidates = sorted({word[:size] for word in planted.words(3000, 1) for size in range(1, 6)})
    inside = np.array([[part in word for part in candidates] for word in strings])
    proper = np.array(strings)[:, None] != np.array(candidates)
    odds = np.random.default_rng(0).normal(size=inside.shape) + 3 * inside - 2

    pairs, truth, weights = Pairs(strings, candidates).exam(np.arange(400), 0)
    assert len(pairs) < inside.size / 5
    assert sorted(pairs[truth]) == np.flatnonzero(inside & proper).tolist()
    assert not inside.ravel()[pairs[~truth]].any()
    assert weights.sum() == pytest.approx(proper.sum())

    found = scored(
        "substring", truth, odds.ravel()[pairs], item=pairs // len(candidates), weight=weights
    )
    for name, expected in {
        "f1": metrics.f1_score(inside[proper], odds[proper] > 0),
        "average_precision": metrics.average_precision_score(inside[proper], odds[proper]),
        "auroc": metrics.roc_auc_score(inside[proper], odds[proper]),
    }.items():
        assert found.loc[name, "low"] < expected < found.loc[name, "high"]
