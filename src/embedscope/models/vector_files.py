"""Parsers of the word2vec, GloVe and fastText layouts. Each gives raw tokens and their rows.

Rows grow in a bytearray, which needs no count from a header and becomes an array without a copy.
"""

import re
import struct
from codecs import BOM_UTF8
from io import BufferedIOBase
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from embedscope.build_gensim import require_gensim
from embedscope.checks import Array

Rows = tuple[list[bytes], Array]

BLOCK_BYTES = 1 << 20
HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+)[ \t]+([1-9]\d*)[ \t\r]*\n")
# A decimal comma counts, so that such a file fails as text and is never read as binary.
NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
# Bytes read out of step are floats with random exponents. No embedding comes near this.
MAX_BINARY_VALUE = 1e10
FASTTEXT_MAGIC = struct.pack("<i", 793712314)
# Early fastText files have no magic number; their 7th and 8th integers name the loss and model.
EARLY_FASTTEXT = re.compile(rb"..\0\0.\0\0\0.{16}[\1-\3]\0\0\0[\1-\3]\0\0\0", re.DOTALL)


def read_rows(file: BufferedIOBase) -> Rows:
    """Parse a file in the layout that its first bytes show."""
    head = file.read(BLOCK_BYTES)
    if not head.strip():
        raise ValueError("is empty")
    if head.startswith(FASTTEXT_MAGIC) or EARLY_FASTTEXT.match(head):
        return _read_fasttext(file, early=not head.startswith(FASTTEXT_MAGIC))
    header = HEADER.match(head)
    start = header.end() if header else len(BOM_UTF8) * head.startswith(BOM_UTF8)
    sample = [fields for line in head[start:].split(b"\n", 50)[:50] if (fields := line.split())]
    file.seek(start)
    if not header:
        return _read_text(file, _infer_dimensions(sample), first_line=1)
    count, dimensions = int(header[1]), int(header[2])
    numeric = sum(bool(NUMBER.fullmatch(fields[-1])) for fields in sample)
    if 2 * numeric < len(sample) and re.search(rb"[^\s -~]", head[start:]):
        tokens, vectors = _read_binary(file, dimensions)
    else:
        tokens, vectors = _read_text(file, dimensions, first_line=header[0].count(b"\n") + 1)
    if len(tokens) != count:
        raise ValueError(f"the header on line 1 announces {count} rows, but {len(tokens)} follow")
    return tokens, vectors


def _infer_dimensions(sample: list[list[bytes]]) -> int:
    """The commonest count of numbers that end a line, as any one token may end in a number."""
    counts = [
        next((i for i, field in enumerate(row[:0:-1]) if not NUMBER.fullmatch(field)), len(row) - 1)
        for row in sample
    ]
    # One number for each token is a list of counts.
    if not counts or mode(counts) < 2:
        raise ValueError(
            "is not a vector file: line 1 should be a UTF-8 token and numbers, parted by spaces.\n"
            "The formats are word2vec, GloVe, fastText, gensim's own, .npy, Parquet and JSON Lines"
        )
    firsts = [row[0] for row in sample]
    are_ids = all(map(bytes.isdigit, firsts)) and len(set(firsts)) == len(firsts)
    if all(map(NUMBER.fullmatch, firsts)) and not are_ids:
        raise ValueError("has numbers but no tokens: start line 1 and each other with its token")
    return mode(counts)


def _read_text(file: BufferedIOBase, dimensions: int, first_line: int) -> Rows:
    tokens, data = [], bytearray()
    while lines := file.readlines(BLOCK_BYTES):
        try:
            block_tokens, values = _parse_lines(lines, dimensions)
        except ValueError:
            for number, line in enumerate(lines, first_line):
                try:
                    _parse_lines([line], dimensions)
                except ValueError as error:
                    raise ValueError(f"line {number} {error}") from None
            raise
        tokens += block_tokens
        data += values.data
        first_line += len(lines)
    return tokens, np.frombuffer(data, np.float32).reshape(-1, dimensions)


def _parse_lines(lines: list[bytes], dimensions: int) -> Rows:
    """Split from the right, so that whatever precedes the last numbers is the token."""
    lines = [stripped for line in lines if (stripped := line.rstrip())]
    # A view skips Arrow's UTF-8 check: a token of other bytes is left out later, not fatal.
    text = pa.array(lines, pa.binary()).view(pa.string())
    rows = pc.ascii_split_whitespace(text, max_splits=dimensions, reverse=True)
    fields = rows.flatten()
    if len(fields) != len(lines) * (dimensions + 1):
        found = len(fields) - 1
        raise ValueError(f"should have {dimensions} numbers after its token, but has {found}")
    is_token = np.zeros(len(fields), bool)
    is_token[:: dimensions + 1] = True
    try:
        values = fields.filter(~is_token).cast(pa.float32()).to_numpy()
    except pa.ArrowInvalid as error:
        value = str(error).partition(": ")[2].partition(" as a scalar")[0][:40]
        raise ValueError(f"should end in {dimensions} numbers, but has {value}") from None
    if not np.isfinite(values).all():
        raise ValueError("holds NaN or infinity")
    tokens = [token.strip() for token in fields.filter(is_token).view(pa.binary()).to_pylist()]
    if any(b"\t" in token or b"\r" in token for token in tokens):
        raise ValueError("has an extra column, or ends in CR where it should end in LF")
    if any(map(_hides_number, tokens, lines, strict=True)):
        raise ValueError(
            f"has more than {dimensions} numbers; if one is part of the token, join it with '_'"
        )
    return tokens, values


def _hides_number(token: bytes, line: bytes) -> bool:
    """Tell a row that is too long from `Apollo 11`, whose number is not written like the rest."""
    numbers = [word for word in token.split()[1:] if NUMBER.fullmatch(word)]
    return any(not word.isdigit() or b"." not in line for word in numbers)


def _read_binary(file: BufferedIOBase, dimensions: int) -> Rows:
    tokens, data, rest = [], bytearray(), b""
    while block := file.read(BLOCK_BYTES):
        block, start = rest + block, 0
        while (space := block.find(b" ", start)) >= 0:
            end = space + 1 + 4 * dimensions
            if end > len(block):
                break
            # The original word2vec ends each row with a newline; gensim does not.
            tokens.append(block[start:space].lstrip(b"\n"))
            data += block[space + 1 : end]
            start = end
        rest = block[start:]
    vectors = np.frombuffer(data, "<f4").reshape(-1, dimensions)
    sane = np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) < MAX_BINARY_VALUE
    if not sane.all():
        raise ValueError(
            f"row {sane.argmin() + 1} holds NaN, infinity or a value beyond {MAX_BINARY_VALUE:g}.\n"
            "In a binary file, a token with a space or a wrong header also has this effect"
        )
    if rest.strip():
        raise ValueError(f"is cut short in row {len(tokens) + 1}")
    return tokens, vectors


def _read_fasttext(file: BufferedIOBase, early: bool) -> Rows:
    """Each word's vector is the mean of its own row and those of its character n-grams.

    gensim's loader is not used: it never returns from a file that ends inside the word list.
    """
    require_gensim("reading a fastText model")
    from gensim.models.fasttext import ft_ngram_hashes

    file.seek(0 if early else 8)
    buckets, shortest, longest, entries, words = _unpack(file, "<32x3i12x2i12x")
    pruned = 0 if early else _unpack(file, "<q")[0]
    # A classifier lists its labels after its words.
    tokens = [_fasttext_entry(file) for _ in range(entries)][:words]
    if pruned > 0 or (not early and _unpack(file, "<?")[0]):
        raise ValueError("is a quantised fastText model; use the full .bin or the .vec")
    rows, dimensions = _unpack(file, "<2q")
    if rows != words + buckets or dimensions < 1:
        raise ValueError(f"has {rows} rows for {words} words and {buckets} n-gram buckets")
    matrix = np.frombuffer(_take(file, 4 * rows * dimensions), "<f4").reshape(rows, dimensions)
    # The output layer is of no use here, but its last byte shows that the file is whole.
    outputs = _unpack(file, "<2q" if early else "<x2q")[0]
    file.seek(4 * outputs * dimensions - 1, 1)
    _take(file, 1)
    vectors = matrix[:words].copy()
    for row, token in enumerate(tokens):
        # Except in early files, the end-of-line token has no n-grams.
        if buckets and (early or token != b"</s>"):
            ngrams = ft_ngram_hashes(token.decode(errors="replace"), shortest, longest, buckets)
            vectors[row] = (vectors[row] + matrix[words:][ngrams].sum(axis=0)) / (len(ngrams) + 1)
    return tokens, vectors


def _fasttext_entry(file: BufferedIOBase) -> bytes:
    token = b"".join(iter(lambda: _take(file, 1), b"\0"))
    _take(file, 9)  # Its count and its kind.
    return token


def _unpack(file: BufferedIOBase, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, _take(file, struct.calcsize(layout)))


def _take(file: BufferedIOBase, size: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise ValueError(f"is cut short at byte {file.tell()}")
    return data
