import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import embedscope as es
import planted

TEXTS = ["A dog.", "null", "café au lait", "A dog."]
VECTORS = np.float32([[1, 2], [3, 4], [5, 6], [1, 2]])


def save(folder, suffix, texts=TEXTS, vectors=VECTORS):
    path, table = folder / f"v{suffix}", pd.DataFrame({"Text": texts, "embedding": list(vectors)})
    if suffix == ".npy":
        np.save(path, vectors)
        path.with_suffix(".txt").write_text("\n".join(texts), "utf-8")
    elif suffix == ".parquet":
        table.to_parquet(path)
    else:
        table.to_json(path, orient="records", lines=True)
    return path


@pytest.mark.parametrize("suffix", [".npy", ".parquet", ".jsonl"])
def test_stored_vectors_are_joined_by_text(tmp_path, suffix):
    path = save(tmp_path, suffix)
    assert (
        es.embed(path, ["cafe\u0301 au lait ", "null", "A dog."]).tolist()
        == VECTORS[2::-1].tolist()
    )
    with pytest.raises(ValueError, match="no vector, such as 'A cat"):
        es.embed(path, ["A dog.", "A cat."])
    with pytest.raises(ValueError, match="different vectors, such as 'A dog"):
        es.embed(save(tmp_path, suffix, vectors=VECTORS.cumsum(0)), ["A dog."])


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
@pytest.mark.parametrize(
    ("texts", "vectors", "message"),
    [
        (["a", "b"], [[1.0, 2.0], [1.0]], "'b' has 1 numbers"),
        (["a", None], [[1.0], [2.0]], "where its text should be"),
        (["a", "b"], ["[1.0]", "[2.0]"], "not a list of numbers"),
        (["a", "b"], [[1.0], [np.nan]], "NaN|not a list of numbers"),
    ],
)
def test_faulty_tables_are_refused_by_name(tmp_path, suffix, texts, vectors, message):
    with pytest.raises(ValueError, match=f"v{suffix}.*({message})"):
        es.embed(save(tmp_path, suffix, texts, vectors), ["a"])


@pytest.mark.parametrize("suffix", [".npy", ".parquet", ".jsonl"])
def test_any_text_finds_its_vector(tmp_path, suffix):
    texts = planted.any_texts(300)
    vectors = np.arange(600, dtype=np.float32).reshape(300, 2)
    assert es.embed(save(tmp_path, suffix, texts, vectors), texts).tolist() == vectors.tolist()


def test_static_words_are_averaged(tmp_path):
    path = tmp_path / "words.vec"
    path.write_text("3 2\nthe 1 0\ndog 0 2\nNew 4 4\n")
    assert es.embed(path, ["The dog barks!", "New"]).tolist() == [[0.5, 1], [4, 4]]
    with pytest.raises(ValueError, match="no known word, such as 'Cats'"):
        es.embed(path, ["Cats"])


@pytest.mark.parametrize("binary", [False, True])
def test_any_token_survives_the_word2vec_formats(tmp_path, binary):
    tokens = [text.replace(" ", "_").replace("\t", "_") for text in planted.any_texts(300)]
    saved = KeyedVectors(3)
    saved.add_vectors(tokens, np.random.default_rng(0).normal(size=(300, 3)))
    saved.save_word2vec_format(tmp_path / "vectors", binary=binary)
    found = es.vocabulary(tmp_path / "vectors")
    assert found.strings == tokens
    np.testing.assert_array_equal(found.vectors, saved.vectors)
