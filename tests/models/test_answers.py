import numpy as np
import pytest
import torch
import transformers as tf

import tiny
from embedscope.models import answers
from embedscope.models.answers import Answerer
from embedscope.models.sources import resolve

PROMPTS = [(f"The length of {word} is ", ".") for word in ["abc", "bad", "Hello", "abc", "a"]]
NUMBERS = ["1", "2", "7", "10", "12", "13", "20", "123"]


def answerer(kind):
    return Answerer(resolve(tiny.shared(kind)))


def plain(kind, auto_class):
    folder = tiny.shared(kind)
    network = auto_class.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    return tf.AutoTokenizer.from_pretrained(folder), network


def without_longer(chances, spans):
    """Log-likelihoods, once each answer has lost the chances of the tokens that extend it."""
    logs = []
    for span in spans:
        longer = {o[: len(span) + 1] for o in spans if o != span and o[: len(span)] == span}
        logs.append(np.log(chances(span) - sum(map(chances, longer))))
    return np.array(logs)


@pytest.mark.parametrize("kind", ["bert", "uncased-bert"])
def test_a_masked_model_fills_a_mask_for_each_token(kind):
    tokenizer, network = plain(kind, tf.AutoModelForMaskedLM)

    def expected(before, after, answer):
        span = tokenizer(answer, add_special_tokens=False).input_ids
        ids = tokenizer(before + "[MASK]" * len(span) + after, return_tensors="pt").input_ids
        odds = network(ids).logits[ids == tokenizer.mask_token_id].log_softmax(-1)
        return odds[range(len(span)), span].sum()

    wanted = [[expected(*prompt, answer) for answer in NUMBERS] for prompt in PROMPTS]
    np.testing.assert_allclose(answerer(kind).score(PROMPTS, NUMBERS), wanted, atol=1e-4)


@pytest.mark.parametrize("kind", ["gpt2", "llama"])
def test_a_causal_model_writes_the_answer_and_no_longer_one(kind):
    tokenizer, network = plain(kind, tf.AutoModelForCausalLM)
    found = answerer(kind).score(PROMPTS, NUMBERS)
    for (before, _), row in zip(PROMPTS, found, strict=True):
        text = "<|endoftext|>" * (kind == "gpt2") + before
        # LLaMA's space before a digit is a token of the prompt; GPT-2's is part of the digit.
        context = tokenizer(text if kind == "llama" else text.rstrip()).input_ids
        spans = [tuple(tokenizer(text + answer).input_ids[len(context) :]) for answer in NUMBERS]

        def chances(span, context=context):
            labels = torch.tensor([[-100] * len(context) + list(span)])
            loss = network(torch.tensor([[*context, *span]]), labels=labels).loss
            return np.exp(-float(loss) * len(span))

        np.testing.assert_allclose(row, without_longer(chances, spans), atol=1e-4)


def test_t5_writes_the_answer_after_its_sentinel():
    tokenizer, network = plain("t5", tf.AutoModelForSeq2SeqLM)
    gap, stop = tokenizer.convert_tokens_to_ids(["<extra_id_0>", "."])
    spans = [tuple(tokenizer(answer).input_ids[:-1]) for answer in NUMBERS]
    for (before, _), row in zip(PROMPTS, answerer("t5").score(PROMPTS, NUMBERS), strict=True):
        *head, end = tokenizer(before.strip()).input_ids

        def chances(span, ids=(*head, gap, stop, end)):
            logits = network(torch.tensor([ids]), labels=torch.tensor([[gap, *span]])).logits
            return float(logits[0, 1:].double().softmax(-1)[range(len(span)), span].prod())

        np.testing.assert_allclose(row, without_longer(chances, spans), atol=1e-4)


def test_12_can_beat_its_own_prefix():
    asked = answerer("llama")
    favourites = torch.zeros(asked.network.config.vocab_size)
    favourites[asked.tokenizer.convert_tokens_to_ids(["1", "2"])] = torch.tensor([20.0, 30.0])
    asked.network.lm_head.bias = torch.nn.Parameter(favourites)
    [[one, twelve]] = asked.score(PROMPTS[:1], ["1", "12"])
    assert twelve > one + 3


@pytest.mark.parametrize("kind", ["bert", "gpt2", "llama", "t5"])
def test_twenty_answers_take_two_passes(kind):
    asked, rows = answerer(kind), []
    asked.network.register_forward_pre_hook(
        lambda _, args, given: rows.append(
            len(given.get("decoder_input_ids", given.get("input_ids")))
        ),
        with_kwargs=True,
    )
    asked.score(PROMPTS, [str(n) for n in range(1, 21)])
    assert sum(rows) == 2 * len(set(PROMPTS))


def test_chunks_and_a_head_that_takes_no_hook_change_nothing(monkeypatch):
    asked = answerer("bert")
    expected = asked.score(PROMPTS, NUMBERS)
    monkeypatch.setattr(answers, "CHUNK", 3)
    monkeypatch.setattr(asked.network, "get_output_embeddings", lambda: None)
    np.testing.assert_allclose(asked.score(PROMPTS, NUMBERS), expected, atol=1e-4)


def test_a_control_token_in_a_prompt_is_text():
    same = [("[MASK] is ", "."), ("[ MASK ] is ", ".")]
    np.testing.assert_allclose(*answerer("bert").score(same, NUMBERS), atol=1e-5)


def test_an_unknown_answer_is_impossible():
    assert np.isfinite(answerer("bert").score(PROMPTS[:1], ["a", "☃"])).tolist() == [[True, False]]


def test_a_prompt_too_long_is_refused():
    with pytest.raises(ValueError, match=f"reads {tiny.POSITIONS} tokens at most"):
        answerer("gpt2").score([("z" * tiny.POSITIONS, "")], NUMBERS)


@pytest.mark.parametrize("kind", ["canine", "sentence"])
def test_a_model_without_a_head_is_refused(kind):
    with pytest.raises(ValueError, match="has no language-model head"):
        answerer(kind)
