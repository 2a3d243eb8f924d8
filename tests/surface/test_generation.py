import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import planted
import tiny
from embedscope.models.answers import Answerer
from embedscope.models.sources import resolve
from embedscope.surface.generation import generate
from embedscope.surface.prompts import TEMPLATES, check_template, fill
from embedscope.surface.scores import score

WORDS = planted.words(40)
# The template, the true answer for its two fields, and the score that shows it was given.
KNOWN = {
    "length": ("{word}|| {answer}", lambda word, _: str(len(word)), "weighted_f1"),
    "character": ("{word}|{n}| {answer}", lambda word, n: word[int(n) - 1], "accuracy"),
    "substring": ("{word}|{part}| {answer}", lambda w, p: "yes" if p in w else "no", "auroc"),
}


def ask(question, words=WORDS, kind="bert", template=None, seed=0):
    return generate(resolve(tiny.shared(kind)), words, question, template, seed)


@pytest.fixture
def knowing(monkeypatch):
    """Ask a model that is always right."""

    def run(question, words=WORDS):
        template, truth, _ = KNOWN[question]

        def certain(_, prompts, answers):
            right = [truth(*before.split("|")[:2]) for before, _ in prompts]
            return np.equal.outer(right, answers) - 2.0

        monkeypatch.setattr(Answerer, "score", certain)
        return ask(question, words, template=template)

    return run


@pytest.fixture
def heard(monkeypatch):
    """The prompts and the answers of each call."""
    calls = []

    def record(_, prompts, answers):
        calls.append((prompts, answers))
        return np.zeros((len(prompts), len(answers)))

    monkeypatch.setattr(Answerer, "score", record)
    return calls


@pytest.mark.parametrize("question", TEMPLATES)
def test_right_answers_score_one_and_their_control_does_not(question, knowing):
    scores = score(knowing(question), np.arange(len(WORDS)), question, 0)
    best = scores[scores["metric"] == KNOWN[question][2]].iloc[0]
    assert best["value"] == pytest.approx(1)
    assert max(best["control"], best["baseline"]) < 0.7


@pytest.mark.parametrize("kind", ["bert", "t5", "gpt2", "llama"])
@pytest.mark.parametrize("question", TEMPLATES)
def test_every_kind_of_model_answers_every_question(kind, question):
    rows = ask(question, WORDS[:6], kind)
    assert set(rows) == {"item", "string", "question", "truth", "predicted", "control", "weight"}
    assert rows["string"].tolist() == [WORDS[item] for item in rows["item"]]
    assert rows["item"].nunique() == 6
    assert score(rows, np.arange(6), question, 0)["value"].notna().all()


def test_the_control_is_another_words_answer_at_the_same_position(knowing):
    rows = knowing("character", ["abc", "de"])
    assert rows["question"].tolist() == ["1", "2", "3", "1", "2"]
    assert "".join(rows["predicted"]) == "abcde"
    assert "".join(rows["control"]) == "decab"


def test_each_word_has_a_true_and_a_false_part_of_one_length():
    rows = ask("substring", [*WORDS, "a"])
    assert rows["item"].unique().tolist() == list(range(len(WORDS)))
    for item, pair in rows.groupby("item"):
        true, false = pair["question"]
        assert pair["truth"].tolist() == [True, False]
        assert true in WORDS[item]
        assert false not in WORDS[item]
        assert any(false in word for word in WORDS)
        assert 0 < len(true) == len(false) < len(WORDS[item])


def test_the_substring_control_keeps_the_part_and_swaps_the_word(heard):
    ask("substring", template=KNOWN["substring"][0])
    own, other = ([before.split("|") for before, _ in prompts] for prompts, _ in heard)
    assert all(a[0] != b[0] and a[1] == b[1] for a, b in zip(own, other, strict=True))


def test_the_seed_decides_the_parts():
    first = ask("substring", WORDS[:8])
    pd.testing.assert_frame_equal(first, ask("substring", WORDS[:8]))
    assert not first["question"].equals(ask("substring", WORDS[:8], seed=1)["question"])


def test_words_are_spelt_as_the_model_sees_them_and_unknown_ones_left_out(heard):
    rows = ask("character", ["Café", "a☃", "CAFE"], "uncased-bert")
    assert rows["item"].unique().tolist() == [0, 2]
    assert "".join(rows["truth"]) == "cafecafe"
    prompts, letters = heard[2]
    assert prompts[0] == ('The third letter of the word "cafe" is "', '".')
    assert letters == ["a", "c", "e", "f"]


def test_ten_positions_and_the_sixty_commonest_letters(heard):
    rare = "".join(map(chr, range(0x4E00, 0x4E00 + 70)))
    rows = ask("character", [rare, "zz"], "gpt2")
    assert set(rows["question"]) == {str(n) for n in range(1, 11)}
    assert len(heard[0][1]) == 60
    assert "z" in heard[0][1]


def test_the_length_prompt_ends_in_a_full_stop(heard):
    ask("length", ["{answer}"])
    prompt = "The number of characters in {answer} is ", "."
    assert heard == [([prompt], [str(n) for n in range(1, 21)])]


def test_other_braces_in_a_template_are_text():
    template = '{"word": "{word}", "length": {answer}}'
    check_template("length", template)
    assert fill(template, word="{n}") == ('{"word": "{n}", "length": ', "}")


@pytest.mark.parametrize(
    ("question", "template", "message"),
    [
        ("lenght", "{word} {answer}", "did you mean 'length'"),
        ("length", "{word}", "must hold {answer}"),
        ("length", "{wrod} {answer}", "did you mean '{word}'"),
        ("length", "{word} {part} {answer}", "'{part}' is unknown"),
        ("length", "{word} {answer} {answer}", "only once"),
        ("character", "{word} {answer}", "must hold {position} or {n}"),
        ("substring", "{word} {answer}", "must hold {part}"),
    ],
)
def test_a_bad_template_is_refused(question, template, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        ask(question, template=template)


def test_a_causal_model_must_see_the_word_before_it_answers():
    with pytest.raises(ValueError, match="sees nothing after"):
        ask("length", kind="gpt2", template="There are {answer} letters in {word}.")


@pytest.mark.parametrize(
    ("question", "words", "message"),
    [
        ("length", ["☃"], "knows none of the words"),
        ("character", ["12"], "no letters"),
        ("substring", ["abc"], "two different words"),
    ],
)
def test_words_that_give_no_question_are_refused(question, words, message):
    with pytest.raises(ValueError, match=message):
        ask(question, words)


def test_templates_are_checked_without_heavy_imports():
    code = "import sys, embedscope.surface.prompts; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
