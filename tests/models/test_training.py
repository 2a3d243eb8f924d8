import bz2
import gzip
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath

from embedscope.models import training
from embedscope.models.training import ALGORITHMS, tokenize_corpus, train_static

SMALL = {"dimensions": 8, "window": 2, "min_count": 1, "epochs": 1, "seed": 0, "workers": 1}
DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@pytest.fixture(autouse=True)
def few_buckets(monkeypatch):
    monkeypatch.setattr(training, "BUCKETS", 5000)


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "corpus"


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    """The first pages of gensim's Wikipedia dump, under the same name."""
    with bz2.open(datapath(DUMP)) as file:
        pages = file.read(400_000).rpartition(b"</page>")[0]
    path = tmp_path_factory.mktemp("wikipedia") / DUMP
    path.write_bytes(bz2.compress(pages + b"</page></mediawiki>"))
    return path


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
def test_tokens_keep_their_case_length_and_endings(corpus, compress):
    text = "\ufeffI saw a cafe\u0301. Running internationalisations, don't!\r\n\r\nNext"
    corpus.write_bytes(compress(text.encode()))
    assert list(tokenize_corpus(corpus)) == [
        ["I", "saw", "a", "café", ".", "Running", "internationalisations", ",", "do", "n't", "!"],
        ["Next"],
    ]


def test_dump_gives_the_prose_of_articles_only(corpus):
    pages = [
        (0, "", "== Life ==\n* A '''[[Cat|cat]]''' {{cite}} counterrevolutionary."),
        (0, '<redirect title="Cat"/>', "#REDIRECT [[Cat]]"),
        (1, "", "Talk"),
    ]
    page = (
        "<page><title>T</title><ns>{}</ns><id>1</id>{}<revision><text>{}</text></revision></page>"
    )
    start = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    corpus.write_text(start + "".join(page.format(*fields) for fields in pages) + "</mediawiki>")
    assert list(tokenize_corpus(corpus)) == [["Life"], ["A", "cat", "counterrevolutionary", "."]]


def test_shipped_dump_is_recognised():
    assert next(tokenize_corpus(datapath(DUMP)))[:4] == ["Anarchism", "is", "a", "political"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_training_on_wikipedia(dump, algorithm):
    vocabulary = train_static(dump, algorithm, **SMALL | {"min_count": 3, "workers": 2})
    counts = Counter(token for line in tokenize_corpus(dump) for token in line)
    assert sorted(vocabulary.strings) == sorted(t for t, count in counts.items() if count >= 3)
    assert {"a", "The", "the"} <= set(vocabulary.strings)
    assert max(map(len, vocabulary.strings)) > 15
    assert vocabulary.vectors.shape == (len(vocabulary.strings), 8)
    assert vocabulary.vectors.dtype == np.float32
    assert np.isfinite(vocabulary.vectors).all()


def test_long_line_loses_and_splits_no_token(corpus):
    tokens = [f"word{index}" for index in range(25_000)]
    corpus.write_text(" ".join(tokens))
    assert [token for line in tokenize_corpus(corpus) for token in line] == tokens


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_topics_at_the_end_of_a_long_line_are_learnt(corpus, algorithm):
    rng = np.random.default_rng(0)
    # Single characters share no n-gram, so fastText too has only the context to go by.
    filler, *topics = np.split(np.array([chr(0x4E00 + i) for i in range(540)]), [500, 520])
    runs = [rng.choice(filler, 15_000), *(rng.choice(topic, 200) for topic in topics * 20)]
    corpus.write_text(" ".join(np.concatenate(runs)), encoding="utf-8")
    vocabulary = train_static(corpus, algorithm, **SMALL | {"epochs": 15})
    vectors = vocabulary.vectors[[vocabulary.strings.index(t) for t in np.concatenate(topics)]]
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2) + np.diag([np.inf] * 40)
    assert (distances.argmin(axis=1) // 20).tolist() == [0] * 20 + [1] * 20


def test_one_worker_repeats_exactly_in_another_process(corpus):
    corpus.write_bytes(Path(datapath("lee.cor")).read_bytes().decode("latin-1").encode())
    script = f"""
import sys
from embedscope.models import training
training.BUCKETS = {training.BUCKETS}
for algorithm in training.ALGORITHMS:
    vocabulary = training.train_static(sys.argv[1], algorithm, **{SMALL})
    sys.stdout.buffer.write(vocabulary.vectors.tobytes())
"""
    environment = os.environ | {"PYTHONHASHSEED": "123", "PYTHONPATH": os.pathsep.join(sys.path)}
    there = subprocess.check_output([sys.executable, "-c", script, corpus], env=environment)
    here = [train_static(corpus, algorithm, **SMALL).vectors for algorithm in ALGORITHMS]
    assert there == b"".join(vectors.tobytes() for vectors in here)
    assert (train_static(corpus, "word2vec", **SMALL | {"seed": 1}).vectors != here[0]).any()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no token occurs 2 times"),
        (b"all words differ", "lower min_count"),
        (b"one caf\xe9 more", "not UTF-8 near .*caf"),
        ("text".encode("utf-16"), "neither UTF-8"),
        (b'<?xml version="1.0"?><feed/>', "nor a Wikipedia"),
        (b"<mediawiki><page>", "not valid XML"),
        (bz2.compress(b"some text")[:-5], "cut short"),
    ],
)
def test_corpus_faults_name_the_file(corpus, content, message):
    corpus.write_bytes(content)
    with pytest.raises(ValueError, match=message) as caught:
        train_static(corpus, "word2vec", **SMALL | {"min_count": 2})
    assert str(caught.value).startswith(f"{corpus}: ")


@pytest.mark.parametrize(
    "change", [{"algorithm": "glove"}, {"dimensions": 0}, {"workers": -1}, {"seed": 2**32}]
)
def test_settings_are_checked_first(corpus, change):
    with pytest.raises(ValueError, match=f"^{next(iter(change))}"):
        train_static(corpus, **{"algorithm": "word2vec"} | SMALL | change)
