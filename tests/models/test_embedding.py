import numpy as np
import pytest
import torch
import transformers as tf

import embedscope as es
import tiny
from embedscope.models.sources import resolve
from embedscope.models.words import embed_words

WORDS = ["a", "abc", "Hello", "bad", "zzzzzzzzzzz", "abc", "to"]
SENTENCES = ["A cat sat.", "The dog is in the garden, and it rains.", "A dog sat."]
POSITION = {"bert": 0, "uncased-bert": 0, "canine": 0, "t5": -1, "gpt2": -1, "llama": -1}


def states(kind, texts):
    """For each text alone, (layers, positions, width) from transformers itself."""
    folder = tiny.shared(kind)
    tokenizer = tf.AutoTokenizer.from_pretrained(folder)
    auto_class = tf.T5EncoderModel if kind == "t5" else tf.AutoModel
    network = auto_class.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    padding = {"padding": "max_length", "max_length": 4} if kind == "canine" else {}
    for text in texts:
        inputs = tokenizer("<|endoftext|>" * (kind == "gpt2") + text, **padding)
        ids, mask = torch.tensor([inputs.input_ids]), torch.tensor([inputs.attention_mask])
        output = network(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        layers = [output.last_hidden_state] if kind == "canine" else output.hidden_states
        yield torch.cat(layers).numpy()


def words(kind, texts=WORDS, **options):
    return es.embed(tiny.shared(kind), texts, unit="word", **options)


def facts(kind, texts, template="{word}"):
    return embed_words(resolve(tiny.shared(kind)), texts, None, [-1], template)[1]


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, atol=2e-5)


@pytest.mark.parametrize("kind", POSITION)
def test_a_word_in_a_batch_has_the_vector_it_has_alone(kind):
    found = words(kind)
    assert found.dtype == np.float32
    assert_close(found, [alone[-1, POSITION[kind]] for alone in states(kind, WORDS)])


@pytest.mark.parametrize("kind", ["bert", "t5", "gpt2", "llama"])
def test_pooling_skips_only_the_bos_of_a_causal_model(kind):
    last = [alone[-1, int(kind in ("gpt2", "llama")) :] for alone in states(kind, WORDS)]
    assert_close(words(kind, pooling="first"), [state[0] for state in last])
    assert_close(words(kind, pooling="last"), [state[-1] for state in last])
    assert_close(words(kind, pooling="mean"), [state.mean(0) for state in last])


@pytest.mark.parametrize("kind", ["bert", "t5", "llama"])
def test_layers(kind):
    expected = np.stack([alone[:, POSITION[kind]] for alone in states(kind, WORDS)], axis=1)
    every, _ = embed_words(resolve(tiny.shared(kind)), WORDS, None, None, "{word}")
    assert len(every) == tiny.LAYERS + 1
    assert_close(every, expected)
    for layer in (0, 1, tiny.LAYERS, -2):
        assert_close(words(kind, layer=layer), expected[layer])


def test_every_layer_of_canine_ends_in_its_output():
    every, _ = embed_words(resolve(tiny.shared("canine")), WORDS, "mean", None, "{word}")
    assert np.isfinite(every).all()
    assert_close(every[-1], words("canine", pooling="mean"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layer": 3}, "layer 3 does not exist: the last is 2"),
        ({"layer": -4}, "layer -4 does not exist"),
        ({"pooling": "maen"}, "did you mean 'mean'"),
        ({"template": "no place"}, "template must hold"),
        ({"dtype": "float8"}, "dtype"),
        ({"weights": "randon"}, "did you mean 'random'"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        words("bert", **options)


def test_a_template_surrounds_the_word_and_is_not_counted():
    expected = [alone[-1, -1] for alone in states("gpt2", ["the word abc", "the word {x}"])]
    assert_close(words("gpt2", ["abc", "{x}"], template="the word {word}"), expected)
    assert facts("gpt2", ["abc", "xyz"], "the word {word}")["subwords"].tolist() == [1, 3]


def test_an_uncased_model_sees_no_case_or_accent():
    found = facts("uncased-bert", ["Café", "cafe"])
    assert found["string"].tolist() == ["cafe", "cafe"]
    assert found["input"].nunique() == 1
    assert facts("bert", ["Café"])["string"].tolist() == ["Café"]


@pytest.mark.parametrize("kind", POSITION)
def test_only_words_with_the_unknown_token_are_marked(kind):
    left_out = facts(kind, ["abc", "a☃", "[UNK]", "</s>"])["left_out"].dropna()
    unknown = kind in ("bert", "uncased-bert", "t5")
    assert left_out.to_dict() == ({1: "unknown to the tokenizer"} if unknown else {})


@pytest.mark.parametrize("kind", ["bert", "gpt2", "llama"])
def test_a_control_token_in_a_word_is_text(kind):
    controls = ["[SEP]", "<|endoftext|>", "</s>"]
    assert facts(kind, controls)["subwords"].min() > 3


@pytest.mark.parametrize("kind", ["bert", "t5", "llama"])
def test_the_twin_repeats_and_differs_from_the_pretrained_model(kind):
    twin = words(kind, weights="random")
    torch.rand(1)
    state = torch.get_rng_state()
    np.testing.assert_array_equal(twin, words(kind, weights="random"))
    assert torch.equal(state, torch.get_rng_state())
    assert np.abs(twin - words(kind)).max() > 0.1


@pytest.mark.parametrize("kind", ["t5", "llama"])
def test_the_twin_has_one_table(kind):
    """Layer 0 of these models is the table's row itself."""
    table = es.vocabulary(tiny.shared(kind), weights="random")
    [vector] = words(kind, ["abc"], weights="random", layer=0, pooling="first")
    rows = np.flatnonzero((table.vectors == vector).all(1))
    assert [table.strings[row] for row in rows] == ["abc"]


def test_bfloat16_is_used_only_on_request_and_never_for_sentences():
    assert 1e-3 < np.abs(words("llama", dtype="bfloat16") - words("llama")).max() < 0.5
    expected = [alone[-1, 1:].mean(0) for alone in states("llama", SENTENCES)]
    assert_close(es.embed(tiny.shared("llama"), SENTENCES, dtype="bfloat16"), expected)


def test_a_tokenizer_from_another_folder(tmp_path):
    folder = tiny.build("bert", tmp_path)
    for path in folder.glob("tokenizer*"):
        path.unlink()
    found = es.embed(folder, WORDS, unit="word", tokenizer=str(tiny.shared("bert")))
    assert_close(found, words("bert"))


@pytest.mark.parametrize("kind", ["bert", "t5", "gpt2", "sentence"])
def test_a_folder_without_a_tokenizer_is_refused(kind, tmp_path):
    for path in tiny.build(kind, tmp_path).glob("tokenizer*"):
        path.unlink()
    with pytest.raises(ValueError, match="has no tokenizer"):
        es.embed(tmp_path, SENTENCES)


def test_a_tokenizer_larger_than_the_table_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        words("uncased-bert", ["a10"], tokenizer=str(tiny.shared("bert")))


def test_a_sentence_model_keeps_its_prompt_pooling_and_norm():
    prompted = [tiny.PROMPT + sentence for sentence in SENTENCES]
    means = np.array([alone[-1].mean(0) for alone in states("sentence", prompted)])
    expected = means / np.linalg.norm(means, axis=1, keepdims=True)
    assert_close(es.embed(tiny.shared("sentence"), SENTENCES), expected)


def test_another_pooling_sets_a_sentence_models_modules_aside():
    expected = [alone[-1, 0] for alone in states("sentence", SENTENCES)]
    assert_close(es.embed(tiny.shared("sentence"), SENTENCES, pooling="first"), expected)


@pytest.mark.parametrize("unit", ["word", "sentence"])
@pytest.mark.parametrize("kind", ["bert", "gpt2", "canine", "sentence"])
def test_long_texts_are_cut_with_a_warning(kind, unit):
    long = "z " * tiny.POSITIONS
    with pytest.warns(UserWarning, match="2 of the texts were cut"):
        found = es.embed(tiny.shared(kind), [long, "short", long + "more"], unit=unit)
    assert_close(found[0], found[2])
