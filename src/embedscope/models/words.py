"""Vectors of single words, with what the surface study must know about each."""

from collections.abc import Sequence

import pandas as pd

from embedscope.checks import Array
from embedscope.models.encoder import Encoder, holds_unknown, spell
from embedscope.models.sources import Model

# Where each kind of model sums up a word: [CLS], the closing </s>, or the last token.
POOLING = {"masked": "first", "character": "first", "encoder-decoder": "last", "causal": "last"}


def embed_words(
    model: Model,
    words: Sequence[str],
    pooling: str | None,
    layers: Sequence[int] | None,
    template: str,
) -> tuple[Array, pd.DataFrame]:
    """(layers, words, width) vectors, and a row for each word.

    The row holds its `string` as the model sees it, its token ids as one `input`, its number of
    `subwords`, and why it should be `left_out`, if it should.
    """
    if "{word}" not in template:
        raise ValueError(f"template must hold {{word}}, but is {template!r}")
    encoder = Encoder(model)
    sequences, cut = encoder.tokenize([template.replace("{word}", word) for word in words])
    frame = len(encoder.tokenize([template.replace("{word}", "").strip()])[0][0])
    facts = pd.DataFrame(
        {
            "string": pd.Series([spell(encoder.tokenizer, word) for word in words], dtype="str"),
            "input": [" ".join(map(str, ids)) for ids in sequences],
            "subwords": [len(ids) - frame for ids in sequences],
            "left_out": pd.Series(None, range(len(words)), "str"),
        }
    )
    unknown = pd.Series([holds_unknown(encoder.tokenizer, ids) for ids in sequences], dtype=bool)
    facts.loc[unknown | (facts["string"] == ""), "left_out"] = "unknown to the tokenizer"
    facts.loc[cut, "left_out"] = "too long"
    return encoder.encode(sequences, pooling or POOLING[encoder.kind], layers), facts
