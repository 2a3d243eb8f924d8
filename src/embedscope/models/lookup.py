"""Sentence vectors from a file: those stored for whole texts, or the mean of static words."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from embedscope.checks import Array
from embedscope.models.sources import Model
from embedscope.models.static import holds_texts, read_entries, read_static

WORD = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")
# Encoding one text in two batches moves its vector by less than this share of its length.
SAME_VECTOR = 1e-3


def look_up(model: Model, texts: Sequence[str], pooling: str | None) -> Array:
    """A .npy, Parquet or JSON Lines file is joined by text, unless `pooling` is mean."""
    if pooling not in (None, "mean"):
        raise ValueError(f"pooling: static vectors can only be averaged, so not {pooling!r}")
    options: dict[str, Any] = {"strings": model.strings, "trust_pickle": model.trust_pickle}
    if pooling is None and holds_texts(Path(model.source)):
        strings, vectors = read_entries(model.source, **options)
        return join([str(string) for string in strings], vectors, texts).astype(np.float32)
    words = read_static(model.source, **options)
    rows = {string: row for row, string in enumerate(words.strings)}
    known = [_known_words(unicodedata.normalize("NFC", text), rows) for text in texts]
    _refuse([text for text, own in zip(texts, known, strict=True) if not own], "no known word")
    means = [words.vectors[own].mean(0) for own in known]
    return np.array(means, np.float32).reshape(len(texts), words.vectors.shape[1])


def _known_words(text: str, rows: dict[str, int]) -> list[int]:
    words = [text] if text in rows else WORD.findall(text)
    found = (rows.get(word, rows.get(word.lower())) for word in words)
    return [row for row in found if row is not None]


def join(strings: Sequence[str], vectors: Array, texts: Sequence[str]) -> Array:
    """The vector of each text. Both sides are trimmed and in NFC, as the pairs' texts are."""
    rows: dict[str, int] = {}
    conflicts = set()
    for row, string in enumerate(map(_clean, strings)):
        first = vectors[rows.setdefault(string, row)]
        if np.linalg.norm(vectors[row] - first) > SAME_VECTOR * np.linalg.norm(first):
            conflicts.add(string)
    texts = [_clean(text) for text in texts]
    _refuse([text for text in texts if text not in rows], "no vector")
    _refuse([text for text in texts if text in conflicts], "several different vectors")
    return vectors[[rows[text] for text in texts]]


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _refuse(texts: list[str], fault: str) -> None:
    if texts:
        examples = ", ".join(repr(text[:80]) for text in texts[:3])
        raise ValueError(
            f"{len(texts):,} of the texts have {fault}, such as {examples}; "
            "correct the vectors or remove those pairs"
        )
