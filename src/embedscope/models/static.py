"""Static word vectors from a file: one checked vector for each distinct string."""

import bz2
import gzip
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from embedscope.build_gensim import require_gensim
from embedscope.checks import Array
from embedscope.items import Vocabulary
from embedscope.models.companions import strings_beside
from embedscope.models.vector_files import read_rows
from embedscope.models.vector_tables import read_json_lines, read_parquet
from embedscope.names import unknown

NPY = re.compile(rb"\x93NUMPY")
PARQUET = re.compile(rb"PAR1\x15")
JSON_LINES = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"[^"]*"\s*:')
PICKLE = re.compile(rb"\x80[\2-\5]")
BZIP2 = re.compile(rb"BZh\d1AY&SY")
ROWS_PER_MOVE = 4096


def read_static(
    path: str | Path, *, strings: str | Path | None = None, trust_pickle: bool = False
) -> Vocabulary:
    """Read word2vec, GloVe, fastText, gensim, .npy, Parquet or JSON Lines vectors.

    The content tells the format. `strings` is the file that names the rows of a .npy matrix, one a
    line; by default it has the matrix's name and ends in .txt. gensim's own files are pickles,
    which can run code, so they load only with `trust_pickle`.
    """
    tokens, vectors = read_entries(path, strings=strings, trust_pickle=trust_pickle)
    rows, left_out = _first_rows(tokens)
    if not rows:
        raise ValueError(f"{path}: has no vector whose token is UTF-8 text")
    if left_out:
        vectors = _keep_in_place(vectors, list(rows.values()))
    return Vocabulary(list(rows), vectors, left_out)


def read_entries(
    path: str | Path, *, strings: str | Path | None = None, trust_pickle: bool = False
) -> tuple[Sequence[object], Array]:
    """Every token of the file as it is stored, repeats too, with finite float32 vectors."""
    path = Path(path)
    tokens: Sequence[object]
    with open_bytes(path) as file:
        head = _head(file)
        if NPY.match(head):
            tokens, vectors = _read_matrix(file, Path(strings or strings_beside(path)))
        elif strings is not None:
            raise ValueError("is not a .npy matrix, so remove `strings`")
        elif PICKLE.match(head):
            tokens, vectors = _read_pickle(path, trust_pickle)
        elif PARQUET.match(head):
            tokens, vectors = read_parquet(file)
        else:
            tokens, vectors = (read_json_lines if JSON_LINES.match(head) else read_rows)(file)
        return tokens, _as_finite(vectors)


def holds_texts(path: Path) -> bool:
    """Whether the format is one in which people keep vectors of whole texts."""
    with open_bytes(path) as file:
        head = _head(file)
    return any(pattern.match(head) for pattern in (NPY, PARQUET, JSON_LINES))


def _head(file: BufferedIOBase) -> bytes:
    head = file.read(64)
    file.seek(0)
    return head


def download_static(name: str) -> Path:
    """The file of a model in gensim's catalogue, fetched once into gensim's cache."""
    require_gensim(f"downloading {name}")
    from gensim import downloader

    try:
        models = downloader.info()["models"]
        path = downloader.load(name, return_path=True) if name in models else None
    except Exception as error:  # gensim reports a wrong checksum as a bare Exception.
        raise ValueError(
            f"gensim:{name} could not be downloaded: {error}\n"
            "Check the network, or give the path of a vector file as the source"
        ) from error
    if path is None:
        raise ValueError(f"gensim model {unknown(name, models)}")
    return Path(path)


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    """Open a plain, gzip or bzip2 file. A fault while it is read is a ValueError that names it."""
    try:
        with path.open("rb") as file:
            head = file.peek()
            if head.startswith(b"\x1f\x8b"):
                yield gzip.GzipFile(fileobj=file)
            else:
                yield bz2.BZ2File(file) if BZIP2.match(head) else file
    except (EOFError, zlib.error) as error:
        raise ValueError(f"{path}: is cut short or damaged ({error})") from error
    except (OSError, ValueError) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def _read_matrix(file: BufferedIOBase, strings: Path) -> tuple[list[str], Array]:
    try:
        vectors = np.load(file, allow_pickle=False)
    except ValueError as error:
        raise ValueError(f"is cut short or not a matrix of numbers ({error})") from error
    if vectors.ndim != 2 or vectors.dtype.kind not in "biuf":
        raise ValueError(f"must be a matrix of real numbers, not {vectors.dtype} {vectors.shape}")
    try:
        # splitlines() would also break at U+0085 and U+2028, and so shift the rows.
        tokens = strings.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise ValueError(
            f"cannot read its strings from {strings}: {getattr(error, 'strerror', error)}.\n"
            "Set `strings` to a UTF-8 file with one line for each row"
        ) from error
    if len(tokens) != len(vectors):
        raise ValueError(f"has {len(vectors)} rows, but {strings} has {len(tokens)} lines")
    return tokens, vectors


def _read_pickle(path: Path, trusted: bool) -> tuple[list[object], Array]:
    if not trusted:
        raise ValueError(
            "is a pickle, as gensim's saved models are, and loading a pickle can run any code.\n"
            "If you trust where it came from, set `trust_pickle: true`"
        )
    require_gensim("reading a pickle")
    from gensim.utils import SaveLoad

    try:
        # gensim would take a relative name with a colon for a URL.
        saved = SaveLoad.load(str(path.absolute()))
        keyed = getattr(saved, "wv", saved)
        return list(keyed.index_to_key), keyed.vectors
    except Exception as error:  # Unpickling can raise anything.
        raise ValueError(f"does not load as gensim's word vectors: {error}") from error


def _as_finite(vectors: Array) -> Array:
    if not vectors.size:
        raise ValueError("has no vector")
    with np.errstate(over="ignore", invalid="ignore"):
        vectors = np.require(vectors, np.float32, ["C", "W"])
        # Float32 values cannot overflow a float64 sum, and no mask of the matrix is needed.
        finite = np.isfinite(vectors.sum(axis=1, dtype=np.float64))
    if not finite.all():
        raise ValueError(f"row {finite.argmin() + 1} holds NaN or infinity")
    return vectors


def _first_rows(tokens: Sequence[object]) -> tuple[dict[str, int], dict[str, int]]:
    """The first row of each string, and the counts of the other rows by reason."""
    rows: dict[str, int] = {}
    left_out: Counter[str] = Counter()
    for row, token in enumerate(tokens):
        string = _as_string(token)
        if string is None:
            left_out["not text"] += 1
        elif not string.strip():
            left_out["blank"] += 1
        elif rows.setdefault(string, row) != row:
            left_out["repeated"] += 1
    return rows, dict(left_out)


def _as_string(token: object) -> str | None:
    try:
        string = token.decode() if isinstance(token, bytes) else token
    except UnicodeDecodeError:  # word2vec cuts long tokens, even inside a character.
        return None
    return unicodedata.normalize("NFC", str(string)) if isinstance(string, str) else None


def _keep_in_place(vectors: Array, rows: list[int]) -> Array:
    """`vectors[rows]` for ascending rows, without a second copy of a matrix of gigabytes."""
    kept = vectors[: len(rows)]
    for start in range(0, len(rows), ROWS_PER_MOVE):
        kept[start : start + ROWS_PER_MOVE] = vectors[rows[start : start + ROWS_PER_MOVE]]
    return kept
