from collections import Counter

import numpy as np
import pytest
import torch
import transformers as tf
from safetensors.torch import load_file, save_file

import embedscope as es
import tiny
from embedscope.models import loading
from embedscope.models.sources import resolve
from embedscope.models.tokens import surfaces

# The tokens that spell "abc", and the rows that are no items.
EXPECTED = {
    "bert": (["abc", "##abc"], {"special": 5, "unused": tiny.UNUSED}),
    "t5": (
        ["abc", "▁abc"],
        {"special": 3 + tiny.SENTINELS, "blank": 1, "no token": tiny.SPARE_ROWS},
    ),
    # Of the single bytes, 128 are not ASCII and 10 are white space.
    "gpt2": (["abc", "Ġabc"], {"special": 1, "not text": 128, "blank": 10}),
    "llama": (["abc", "▁abc"], {"special": 3, "not text": 128, "blank": 11}),
}


def real_surfaces(name):
    """An untrained twin needs no weights, so only the small files are fetched."""
    model = resolve(name, weights="random")
    tokenizer = loading.load_tokenizer(model)
    return tokenizer, list(surfaces(tokenizer, loading.load_config(model).vocab_size))


@pytest.mark.parametrize("kind", EXPECTED)
def test_strings_lose_their_markers_and_keep_their_rows(kind):
    folder, (tokens, left_out) = tiny.shared(kind), EXPECTED[kind]
    table = tf.AutoModel.from_pretrained(folder).get_input_embeddings().weight.detach().float()
    rows = tf.AutoTokenizer.from_pretrained(folder).convert_tokens_to_ids(tokens)
    found = es.vocabulary(folder)
    assert found.left_out == left_out
    assert len(found.strings) + sum(left_out.values()) == len(table)
    assert found.vectors.dtype == np.float32
    np.testing.assert_array_equal(found.vectors[np.array(found.strings) == "abc"], table[rows])


def test_bytes_are_read_as_text():
    assert {"##", "é"} <= set(es.vocabulary(tiny.shared("gpt2")).strings)
    # One is the digit's own token, the other <0x31>.
    assert es.vocabulary(tiny.shared("llama")).strings.count("1") == 2


def test_added_tokens_are_no_items():
    tokenizer = tf.AutoTokenizer.from_pretrained(tiny.shared("gpt2"))
    tokenizer.add_tokens(["<plain>", tf.AddedToken("<control>", special=True)])
    assert list(surfaces(tokenizer, len(tokenizer)))[-2:] == [("", "added"), ("", "special")]


@pytest.mark.parametrize("kind", EXPECTED)
def test_only_the_table_is_read(kind, tmp_path):
    path = tiny.build(kind, tmp_path) / "model.safetensors"
    rows = tf.AutoConfig.from_pretrained(tmp_path).vocab_size
    weights = load_file(path).items()
    save_file({k: v.clone() for k, v in weights if v.shape == (rows, tiny.WIDTH)}, path)
    expected = es.vocabulary(tiny.shared(kind)).vectors
    np.testing.assert_array_equal(es.vocabulary(tmp_path).vectors, expected)


def test_a_folder_with_pytorch_model_bin(tmp_path):
    path = tiny.build("bert", tmp_path) / "model.safetensors"
    torch.save(load_file(path), tmp_path / "pytorch_model.bin")
    path.unlink()
    for read in (lambda f: es.vocabulary(f).vectors, lambda f: es.embed(f, ["A cat."])):
        np.testing.assert_array_equal(read(tmp_path), read(tiny.shared("bert")))


def test_canine_has_no_table():
    with pytest.raises(ValueError, match="no table of tokens"):
        es.vocabulary(tiny.shared("canine"))


def test_the_vocabulary_of_bert_base_cased():
    _, found = real_surfaces("bert-base-cased")
    assert Counter(reason for _, reason in found) == {None: 28_890, "unused": 101, "special": 5}
    assert found.count(("a", None)) == 2
    assert not any(string.startswith("##") for string, _ in found)


def test_the_vocabulary_of_gpt2():
    tokenizer, found = real_surfaces("gpt2")
    rows = tokenizer.convert_tokens_to_ids(["##", "Ã©", "Ġthe"])
    assert [found[row] for row in rows] == [("##", None), ("é", None), ("the", None)]
    assert sum(reason == "not text" for _, reason in found) == 344
    assert sum("\ufffd" in string and not reason for string, reason in found) == 8
    assert loading.opening(tokenizer, "causal") == [50256]
