"""Vectors of any texts in one call."""

import warnings
from collections.abc import Iterable
from os import PathLike
from typing import Any

from embedscope.checks import Array, as_strings, check_choice
from embedscope.models.lookup import look_up
from embedscope.models.sentences import embed_sentences
from embedscope.models.sources import resolve
from embedscope.models.words import embed_words


def embed(
    model: str | PathLike[str],
    texts: Iterable[str],
    *,
    unit: str = "sentence",
    pooling: str | None = None,
    layer: int = -1,
    template: str = "{word}",
    **options: Any,
) -> Array:
    """The (N, d) float32 vectors of sentences or words, from a built-in name, hub id or path.

    `pooling` is first, last or mean. By default a word is pooled where the model's kind sums it
    up, and a sentence as the model itself prescribes, or else by the mean. `options` are the keys
    of a `models:` entry, such as revision, device and weights.
    """
    strings = as_strings(texts, "texts")
    check_choice(unit, "unit", ("sentence", "word"))
    found = resolve(model, **options)
    if found.static:
        return look_up(found, strings, pooling)
    if unit == "sentence":
        vectors, cut = embed_sentences(found, strings, pooling, layer)
    else:
        [vectors], facts = embed_words(found, strings, pooling, [layer], template)
        cut = int((facts["left_out"] == "too long").sum())
    if cut:
        warnings.warn(f"{cut} of the texts were cut to fit the model", stacklevel=2)
    return vectors
