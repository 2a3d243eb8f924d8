from itertools import combinations

import numpy as np
import pandas as pd

from embedscope.similarity.splits import choosing_split, number_pairs, scored_splits, shared_texts


def pairs_of(ends):
    return pd.DataFrame(
        [(f"t{a}", f"t{b}", a + b) for a, b in ends], columns=["text1", "text2", "score"]
    )


def test_halves_keep_a_texts_pairs_together_and_follow_the_seed():
    given = pairs_of((index // 4, 100 + index) for index in range(120))
    pairs, texts = number_pairs({"all": given}, 0)
    assert np.take(texts, pairs["second"]).tolist() == given["text2"].tolist()
    assert {name: len(rows) for name, rows in scored_splits(pairs).items()} == {
        "all": 120,
        "dev": 60,
        "test": 60,
    }
    assert pairs.groupby("first")["split"].nunique().max() == 1
    assert shared_texts(pairs) == 0
    assert pairs.equals(number_pairs({"all": given}, 0)[0])
    assert not pairs.equals(number_pairs({"all": given}, 1)[0])


def test_a_set_that_cannot_be_cut_cleanly_reports_the_overlap():
    given = pairs_of(combinations(range(12), 2))
    pairs, _ = number_pairs({"all": given}, 0)
    dev, test = (set(given[pairs["split"] == name].iloc[:, :2].stack()) for name in ("dev", "test"))
    assert pairs["split"].value_counts().tolist() == [33, 33]
    assert shared_texts(pairs) == len(dev & test) > 0


def test_settings_are_chosen_on_test_only_if_there_is_nothing_else():
    few = pairs_of([(0, 1), (2, 3)])
    for files, expected in {
        ("train", "dev", "test"): "dev",
        ("train", "test"): "train",
        ("all",): "all",
    }.items():
        assert choosing_split(number_pairs(dict.fromkeys(files, few), 0)[0]) == expected
