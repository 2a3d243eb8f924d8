import pandas as pd
import pytest

import planted
from embedscope.inputs.labels import read_labels
from embedscope.surface.items import labels_of


def read(tmp_path, text, *arguments, **options):
    (tmp_path / "labels.csv").write_text(text, "utf-8")
    return read_labels(tmp_path / "labels.csv", *arguments, **options).to_dict()


def test_numbers_and_classes(tmp_path):
    text = "\ufeffMy labels;;\n\nWord;Syllables;POS\nnull;1,5;NA\n007;3;noun\nthe;;det\n"
    assert read(tmp_path, text, "syllables") == {"null": 1.5, "007": 3}
    assert read(tmp_path, text, "pos") == {"null": "NA", "007": "noun", "the": "det"}
    assert read(tmp_path, text, "syllables", kind="class") == {"null": "1,5", "007": "3"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,size\na,1\nb,2\nc,many\n", "line 4: the size 'many' is not a number"),
        ("word,size\na,1\nb,2\na,3\n", "line 4: 'a' has 1.0 above and 3.0 here"),
        ("word,size\na,1\nb,2\nTotal,3\n", "line 4: .* sums the rows above"),
        ("word,sizes\na,1\nb,2\n", "did you mean 'sizes'"),
        ("word,size\na,1\nb,1\n", "two different labels"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, text, "size")


def test_any_text_keeps_its_label(tmp_path):
    words, labels = planted.any_texts(300), planted.any_texts(300, seed=1)
    text = pd.DataFrame({"word": words, "kind": labels}).to_csv(index=False)
    assert read(tmp_path, text, "kind") == dict(zip(words, labels, strict=True))


def test_an_uncased_item_takes_a_label_only_if_its_spellings_agree():
    labels = pd.Series({"Paris": "name", "Bill": "name", "BILL": "noun", "dog": "noun"})
    found = labels_of(pd.Series(["paris", "bill", "Bill", "dog", "cat"]), labels)
    assert found.fillna("").tolist() == ["name", "", "name", "noun", ""]
