"""Skip-gram word2vec and fastText, trained on a text file or a Wikipedia dump."""

import re
import unicodedata
from collections.abc import Iterator
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, cast
from xml.etree.ElementTree import Element, ParseError

from embedscope.build_gensim import require_gensim
from embedscope.checks import check_choice, check_count
from embedscope.items import Vocabulary
from embedscope.models.static import open_bytes

ALGORITHMS = ("word2vec", "fasttext")
# fastText's own number of rows for character n-grams.
BUCKETS = 2_000_000
# gensim fills a batch with whole lines and drops what passes 10,000 sampled tokens, without a
# word. Short lines keep a batch below that. The original word2vec wraps at the same length.
MAX_LINE_TOKENS = 1000
# Some corpora are a single line, so a line is read in pieces.
PIECE_CHARACTERS = 100_000
MAX_SEED = 2**32 - 1
DUMP_START = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<mediawiki\b")
# Bold, italics, headings and list bullets, which gensim's filter leaves in.
WIKI_MARKS = re.compile(r"'{2,}|={2,}|^[*#:;]+", re.MULTILINE)


def train_static(
    corpus: str | Path,
    algorithm: str,
    *,
    dimensions: int,
    window: int,
    min_count: int,
    epochs: int,
    seed: int,
    workers: int,
) -> Vocabulary:
    """Train skip-gram vectors for the tokens that occur `min_count` times, commonest first.

    `corpus` is UTF-8 text or a Wikipedia XML dump, plain, gzip or bzip2. The result repeats
    exactly only with one worker.
    """
    check_choice(algorithm, "algorithm", ALGORITHMS)
    counts = {"window": window, "min_count": min_count, "epochs": epochs, "workers": workers}
    for name, value in {"dimensions": dimensions, **counts}.items():
        check_count(value, name)
    check_count(seed, "seed", least=0)
    if seed > MAX_SEED:
        raise ValueError(f"seed must be at most {MAX_SEED}, not {seed}")
    require_gensim("training")
    from gensim.models import FastText, Word2Vec

    settings = {"sg": 1, "vector_size": dimensions, "seed": seed, **counts}
    model = (
        FastText(bucket=BUCKETS, **settings) if algorithm == "fasttext" else Word2Vec(**settings)
    )
    with TemporaryDirectory() as folder:
        tokens = Path(folder, "tokens.txt")
        with tokens.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(line) + "\n" for line in tokenize_corpus(corpus))
        model.build_vocab(corpus_file=str(tokens))
        if not model.wv.key_to_index:
            raise ValueError(
                f"{corpus}: no token occurs {min_count} times; lower min_count or add text"
            )
        model.train(corpus_file=str(tokens), total_words=model.corpus_total_words, epochs=epochs)
    return Vocabulary(list(model.wv.index_to_key), model.wv.vectors)


def tokenize_corpus(corpus: str | Path) -> Iterator[list[str]]:
    """The NFC tokens of each line, with their case and of any length. A long line is wrapped."""
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    # The word tokenizer parts only the last full stop of its text, so it needs sentences.
    # Untrained, Punkt needs no downloaded data.
    sentences, words = PunktSentenceTokenizer().tokenize, NLTKWordTokenizer().tokenize
    for line in _corpus_lines(Path(corpus)):
        text = unicodedata.normalize("NFC", line)
        tokens = [token for sentence in sentences(text) for token in words(sentence)]
        for start in range(0, len(tokens), MAX_LINE_TOKENS):
            yield tokens[start : start + MAX_LINE_TOKENS]


def _corpus_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as file:
        head = file.read(1024)
        file.seek(0)
        if DUMP_START.match(head):
            yield from _article_lines(file)
        elif head.startswith(b"<?xml") or b"\0" in head:
            raise ValueError("is neither UTF-8 text nor a Wikipedia XML dump")
        else:
            yield from _text_lines(file)


def _article_lines(file: BufferedIOBase) -> Iterator[str]:
    """WikiCorpus is not used: it reads only bzip2 and starts a pool of processes."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    try:
        for _, markup, _ in extract_pages(
            file, filter_namespaces=("0",), filter_articles=_is_article
        ):
            yield from WIKI_MARKS.sub("", filter_wiki(markup)).splitlines()
    except ParseError as error:
        raise ValueError(f"is cut short or not valid XML ({error})") from error


def _is_article(page: Element, **_: object) -> bool:
    return not any(child.tag.endswith("}redirect") for child in page)


def _text_lines(file: BufferedIOBase) -> Iterator[str]:
    with TextIOWrapper(cast(BinaryIO, file), encoding="utf-8-sig") as text:
        try:
            while piece := text.readline(PIECE_CHARACTERS):
                # Finish the token that the end of a piece fell in.
                while not piece[-1].isspace() and (character := text.read(1)):
                    piece += character
                yield piece
        except UnicodeDecodeError as error:
            near = error.object[max(error.start - 20, 0) : error.end + 20]
            raise ValueError(f"is not UTF-8 near {near!r}; save it as UTF-8") from error
