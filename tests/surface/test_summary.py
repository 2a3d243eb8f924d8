import numpy as np
import pandas as pd

from embedscope.surface.items import choose_items, common_parts
from embedscope.surface.summary import breakdown

ITEMS = pd.DataFrame(
    {"string": ["a", "b", "abc", "xyz"], "subwords": [1, 1, 1, 9], "group": range(4)}
)


def rows(truth, predicted):
    columns = {"truth": truth, "predicted": predicted, "control": predicted, "weight": 1.0}
    return pd.DataFrame({"item": range(4), "question": "q"} | columns)


def test_scores_by_length_and_subwords():
    table = breakdown(rows([1.0, 1, 3, 3], [1.0, 3, 3, 2]), ITEMS, "length", 0)
    mse = table[table["metric"] == "mse"].set_index(["by", "bin"])
    assert mse["value"].to_dict() == {
        ("subwords", 1): 4 / 3,
        ("subwords", 5): 1,
        ("length", 1): 2,
        ("length", 3): 0.5,
    }
    assert mse["baseline"].isna().tolist() == [by == "length" for by, _ in mse.index]


def test_a_bin_without_positives_has_no_f1():
    table = breakdown(rows([False, False, True, False], [1.0, -1, 1, -1]), ITEMS, "substring", 0)
    np.testing.assert_equal(
        table.query("by == 'length' and metric == 'f1'")["value"].tolist(), [np.nan, 1]
    )


def test_stems_and_own_links_share_a_fold_and_unknown_words_move_no_others():
    words = ["walk", "walking", "go", "went", *(f"w{index}" for index in range(40))]
    entries = pd.DataFrame({"listed": words, "string": words, "input": words, "left_out": None})
    options = {"folds": 4, "seed": 0, "random_folds": False, "max_items": None, "stems": True}
    lemmas = [pd.Series({"go": "go", "went": "go"})]
    items = choose_items(entries, lemmas, **options)
    assert items["group"][:5].tolist() == [0, 0, 2, 2, 4]
    entries.loc[10, "left_out"] = "unknown to the tokenizer"
    assert choose_items(entries, lemmas, **options).equals(items.drop(10).reset_index(drop=True))


def test_candidates_of_a_character_model():
    assert common_parts(["aba", "b a"]) == ["a", "b", "ab", "ba", "aba", "b a"]
