"""The files that pass between jobs. A file appears whole or not at all."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import IO, Any

import numpy as np

from embedscope.checks import Array
from embedscope.items import Vocabulary


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def save_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def save_json(path: Path, value: Any) -> None:
    save_text(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def load_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def save_array(path: Path, array: Array) -> None:
    with writing(path) as file:
        np.save(file, array, allow_pickle=False)


def load_array(path: Path) -> Array:
    """Mapped, so only the parts that are read take memory."""
    return np.asarray(np.load(path, mmap_mode="c"))


def join_arrays(path: Path, parts: Sequence[Path]) -> None:
    """Stack the rows of several files, with one in memory at a time."""
    first = load_array(parts[0])
    shape = sum(len(load_array(part)) for part in parts), *first.shape[1:]
    header = np.lib.format.header_data_from_array_1_0(first) | {"shape": shape}
    with writing(path) as file:
        np.lib.format.write_array_header_1_0(file, header | {"fortran_order": False})
        for part in parts:
            load_array(part).tofile(file)


def save_table(path: Path, table: Any) -> None:
    with writing(path) as file:
        table.to_parquet(file, index=False)


def load_table(path: Path) -> Any:
    import pandas as pd

    return pd.read_parquet(path)


def save_vocabulary(strings: Path, vectors: Path, vocabulary: Vocabulary) -> None:
    save_json(strings, {"strings": vocabulary.strings, "left_out": vocabulary.left_out})
    save_array(vectors, vocabulary.vectors)


def load_vocabulary(strings: Path, vectors: Path) -> Vocabulary:
    return Vocabulary(vectors=load_array(vectors), **load_json(strings))


def save_diagrams(bars: Path, offsets: Path, diagrams: Sequence[Array]) -> None:
    save_array(bars, np.concatenate([np.empty((0, 2)), *diagrams]))
    save_array(offsets, np.cumsum([0, *map(len, diagrams)]))


def load_diagrams(bars: Path, offsets: Path) -> list[Array]:
    every = load_array(bars)
    return [every[start:stop] for start, stop in pairwise(load_array(offsets).tolist())]
