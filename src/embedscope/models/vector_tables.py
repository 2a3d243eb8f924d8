"""Tables with a text and its embedding in each row: Parquet and JSON Lines."""

import json
from collections.abc import Collection
from io import BufferedIOBase, TextIOWrapper
from typing import Any, BinaryIO, cast

import numpy as np

from embedscope.checks import Array

TEXT_NAMES = ("text", "sentence", "string", "word", "token", "input")
VECTOR_NAMES = ("embedding", "embeddings", "vector", "emb")


def read_parquet(file: BufferedIOBase) -> tuple[list[str], Array]:
    from pyarrow import parquet

    table = parquet.ParquetFile(file)
    names = _columns(table.schema_arrow.names)
    batches = table.iter_batches(1024, columns=list(names))
    return _stack(
        [
            _entry(text, vector, "a row")
            for batch in batches
            for text, vector in zip(
                batch[names[0]].to_pylist(),
                batch[names[1]].to_numpy(zero_copy_only=False),
                strict=True,
            )
        ]
    )


def read_json_lines(file: BufferedIOBase) -> tuple[list[str], Array]:
    entries = []
    for number, line in enumerate(TextIOWrapper(cast(BinaryIO, file), "utf-8-sig"), 1):
        if line.strip():
            try:
                record = dict(json.loads(line))
                text, vector = (record[name] for name in _columns(record))
            except (TypeError, ValueError) as error:
                raise ValueError(f"line {number} is no text with its embedding: {error}") from error
            entries.append(_entry(text, vector, f"line {number}"))
    return _stack(entries)


def _columns(names: Collection[str]) -> tuple[str, str]:
    spelt = {name.strip().lower(): name for name in names}
    texts, vectors = ([spelt[n] for n in own if n in spelt] for own in (TEXT_NAMES, VECTOR_NAMES))
    if len(texts) != 1 or len(vectors) != 1:
        raise ValueError(f"it needs one `text` and one `embedding` column, but has {list(names)}")
    return texts[0], vectors[0]


def _entry(text: Any, vector: Any, place: str) -> tuple[str, Array]:
    if not isinstance(text, str):
        raise ValueError(f"{place} has {text!r} where its text should be")
    numbers = np.asarray(vector)
    if numbers.ndim != 1 or numbers.dtype.kind not in "iuf":
        raise ValueError(f"the embedding of {text[:80]!r} is not a list of numbers")
    return text, numbers.astype(np.float32)


def _stack(entries: list[tuple[str, Array]]) -> tuple[list[str], Array]:
    if not entries:
        raise ValueError("has no rows")
    for text, vector in entries:
        if len(vector) != len(entries[0][1]):
            raise ValueError(
                f"the embedding of {text[:80]!r} has {len(vector)} numbers, "
                f"but the first has {len(entries[0][1])}"
            )
    return [text for text, _ in entries], np.stack([vector for _, vector in entries])
