"""Ask a language model itself how words are spelt, with no probe."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from embedscope.checks import Array, as_strings, check_choice
from embedscope.models.answers import Answerer, Prompt
from embedscope.models.encoder import holds_unknown, spell, token_ids
from embedscope.models.sources import Model
from embedscope.surface.prompts import ORDINALS, TEMPLATES, check_template, ends_with_answer, fill

COLUMNS = ["item", "string", "question", "truth", "weight", "predicted", "control"]
LENGTHS = [str(length) for length in range(1, 21)]
LETTERS = 60
# A word is left out after this many draws that give it no false part.
DRAWS = 100


def generate(
    model: Model, words: Sequence[str], question: str, template: str | None, seed: int
) -> pd.DataFrame:
    """The model's answers, in the columns of `predict_fold`. An `item` is an index of `words`.

    Words are spelt as the model sees them, and those unknown to its tokenizer are left out. The
    `control` is the answer given when the same question is put about another word.
    """
    check_choice(question, "question", TEMPLATES)
    template = TEMPLATES[question] if template is None else template
    check_template(question, template)
    words = as_strings(words, "words")
    answerer = Answerer(model)
    if answerer.kind == "causal" and not ends_with_answer(template):
        raise ValueError(
            f"a causal model sees nothing after {{answer}}; put it last in {template!r}"
        )
    items = _known_items(answerer, words)
    ask = {"length": _lengths, "character": _characters, "substring": _substrings}[question]
    rows = ask(answerer, items, template, np.random.default_rng(seed))
    rows = rows.assign(weight=1.0).astype({"string": "category"})
    return rows[COLUMNS].sort_values("item", kind="stable", ignore_index=True)


def _known_items(answerer: Answerer, words: list[str]) -> pd.DataFrame:
    tokenizer = answerer.tokenizer
    known = [
        (item, string)
        for item, (word, ids) in enumerate(zip(words, token_ids(tokenizer, words), strict=True))
        if (string := spell(tokenizer, word)) and not holds_unknown(tokenizer, ids)
    ]
    if not known:
        raise ValueError("generation: the tokenizer knows none of the words")
    return pd.DataFrame(known, columns=["item", "string"])


def _lengths(
    answerer: Answerer, items: pd.DataFrame, template: str, rng: np.random.Generator
) -> pd.DataFrame:
    rows = items.assign(question="length", truth=items["string"].str.len().astype(float))
    prompts = [fill(template, word=word) for word in rows["string"]]
    rows["predicted"] = np.array(LENGTHS, float)[_score(answerer, prompts, LENGTHS).argmax(1)]
    return _with_control(rows, rng)


def _characters(
    answerer: Answerer, items: pd.DataFrame, template: str, rng: np.random.Generator
) -> pd.DataFrame:
    counts = Counter(filter(str.isalpha, "".join(items["string"])))
    letters = sorted(letter for letter, _ in counts.most_common(LETTERS))
    if not letters:
        raise ValueError("generation: the words hold no letters")
    parts = []
    for n, ordinal in enumerate(ORDINALS[: items["string"].str.len().max()], 1):
        rows = items.assign(question=str(n), truth=items["string"].str[n - 1]).dropna()
        prompts = [fill(template, word=w, position=ordinal, n=str(n)) for w in rows["string"]]
        rows["predicted"] = np.array(letters)[_score(answerer, prompts, letters).argmax(1)]
        parts.append(_with_control(rows, rng))
    return pd.concat(parts)


def _substrings(
    answerer: Answerer, items: pd.DataFrame, template: str, rng: np.random.Generator
) -> pd.DataFrame:
    strings = list(dict.fromkeys(items["string"]))
    asked = [(word, part, part in word) for word in strings for part in _parts(word, strings, rng)]
    if not asked:
        raise ValueError("generation: substring needs two different words, one of several letters")
    rows = items.merge(pd.DataFrame(asked, columns=["string", "question", "truth"]))
    others = rows["string"].map(_others(strings, rng))
    for column, subjects in (("predicted", rows["string"]), ("control", others)):
        pairs = zip(subjects, rows["question"], strict=True)
        prompts = [fill(template, word=word, part=part) for word, part in pairs]
        yes, no = _score(answerer, prompts, ["yes", "no"]).T
        rows[column] = yes - no
    return rows


def _parts(word: str, strings: list[str], rng: np.random.Generator) -> list[str]:
    """A proper substring of the word, and one as long from another word that this one lacks."""
    for _ in range(DRAWS if len(word) > 1 else 0):
        other = strings[rng.integers(len(strings))]
        size = rng.integers(min(len(word) - 1, len(other))) + 1
        true, false = (text[rng.integers(len(text) - size + 1) :][:size] for text in (word, other))
        # A tokenizer may drop a space at the edge of a part.
        if false not in word and (true, false) == (true.strip(), false.strip()):
            return [true, false]
    return []


def _score(answerer: Answerer, prompts: list[Prompt], answers: list[str]) -> Array:
    scores = answerer.score(prompts, answers)
    if (np.isfinite(scores).sum(1) < min(len(answers), 2)).any():
        raise ValueError(f"generation: the tokenizer cannot spell the answers {', '.join(answers)}")
    return scores


def _others(strings: Sequence[str], rng: np.random.Generator) -> dict[str, str]:
    """A shuffle that sends no string to itself, unless it is the only one."""
    order = rng.permutation(np.array(list(dict.fromkeys(strings)), object))
    return dict(zip(order, np.roll(order, 1), strict=True))


def _with_control(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    given = dict(zip(rows["string"], rows["predicted"], strict=True))
    return rows.assign(control=rows["string"].map(_others(rows["string"], rng)).map(given))
