import bz2
import gzip
import hashlib
import io
import json
import pickle
from pathlib import Path
from urllib.error import URLError

import numpy as np
import pytest
from gensim import downloader
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import common_texts, datapath
from numpy.testing import assert_allclose, assert_array_equal

from embedscope.models import static, vector_files
from embedscope.models.static import download_static, read_static

WORDS = ["the", "null", "2010", "café", "猫"]
VECTORS = np.random.default_rng(0).normal(size=(5, 12)).astype(np.float32)


def text(tokens=WORDS, vectors=VECTORS):
    rows = (" ".join([t, *map(str, v)]) + "\n" for t, v in zip(tokens, vectors, strict=True))
    return "".join(rows).encode(errors="surrogateescape")


def binary(tokens=WORDS, vectors=VECTORS, end=b"\n"):
    tokens = [token.encode(errors="surrogateescape") for token in tokens]
    rows = [t + b" " + v.tobytes() + end for t, v in zip(tokens, vectors, strict=True)]
    return b"%d %d\n" % vectors.shape + b"".join(rows)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(content, name="vectors.bin"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


def assert_holds(vocabulary, strings=WORDS, vectors=VECTORS, left_out=None):
    assert vocabulary.strings == strings
    assert_array_equal(vocabulary.vectors, np.asarray(vectors, np.float32), strict=True)
    assert vocabulary.left_out == (left_out or {})


def assert_refused(path, message, **options):
    with pytest.raises(ValueError, match=message) as caught:
        read_static(path, **options)
    assert str(caught.value).startswith(f"{path}: ")
    assert len(str(caught.value).splitlines()) <= 2


LAYOUTS = {
    "glove": text(),
    "word2vec text": b"5 12\n" + text(),
    "fasttext vec": b"5 12\n" + text().replace(b"\n", b" \n"),
    "windows": b"\xef\xbb\xbf5 12\r\n" + text().replace(b"\n", b"\r\n"),
    "windows glove": b"\xef\xbb\xbf" + text().replace(b"\n", b"\r\n"),
    "tabs": text().replace(b" ", b"\t"),
    "typed": b"\n" + text().replace(b" ", b"  ").replace(b"\n", b"\n\n ").rstrip(),
    "word2vec binary": binary(),
    "gensim binary": binary(end=b""),
}


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_content_tells_the_format_whatever_the_name(write, layout, compress):
    assert_holds(read_static(write(compress(LAYOUTS[layout]))))


def test_small_binary_files_are_not_taken_for_text(write):
    for vectors in np.random.default_rng(1).normal(size=(200, 2, 3)).astype(np.float32):
        assert_holds(read_static(write(binary(["a", "b"], vectors))), ["a", "b"], vectors)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("test_glove.txt", {"no_header": True}),
        ("lee_fasttext.vec", {}),
        ("euclidean_vectors.bin", {"binary": True}),
    ],
)
def test_real_files_agree_with_gensim_across_blocks(monkeypatch, name, options):
    monkeypatch.setattr(vector_files, "BLOCK_BYTES", 5000)
    expected = KeyedVectors.load_word2vec_format(datapath(name), **options)
    assert_holds(read_static(datapath(name)), expected.index_to_key, expected.vectors)


@pytest.mark.parametrize("header", [b"", b"5 12\n"])
def test_tokens_may_hold_spaces(write, header):
    tokens = ["Apollo 11", ". . .", "at a@b.org", "1\xa01/2", "a\u2028b"]
    assert_holds(read_static(write(header + text(tokens))), tokens)


@pytest.mark.parametrize("layout", [text, binary])
def test_rows_left_out_are_counted_and_the_first_wins(write, monkeypatch, layout):
    monkeypatch.setattr(static, "ROWS_PER_MOVE", 2)
    tokens = ["a", "", "e\u0301", "a", "\udcff", "é", "\xa0", "b"]
    vectors = np.arange(24, dtype=np.float32).reshape(8, 3) / 7
    left_out = {"repeated": 2, "blank": 2, "not text": 1}
    vocabulary = read_static(write(layout(tokens, vectors)))
    assert_holds(vocabulary, ["a", "é", "b"], vectors[[0, 2, 7]], left_out)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 2\na 0.1 0.2\nb 0.3\n", "line 3 should have 2 numbers after its token, but has 1"),
        (b"2 2\na 0.1\nb 0.2 0.3\n", "line 2 should have 2"),
        (b"a 0.1\nb 0.2 0.3\nc 0.4 0.5\n", "line 1 should have 2"),
        (b"a 0.1 0.2\n\nb 0.1 0.2 0.3\n", "line 3 has more than 2"),
        (b"1 2\na 1 2 3\n", "line 2 has more than 2"),
        (b"a 0.1 0.2\nb nan 0.2\n", "line 2 holds NaN"),
        (b"a 0.1 0.2\nb 0.1 -inf\n", "line 2 holds NaN or infinity"),
        (b"a 0.1 0.2\nb 0.1 1e60\n", "line 2"),
        (b"a 0.1 0.2\nb 0.1 x\n", "line 2 should end in 2 numbers, but has 'x'"),
        # As long as a binary row of three numbers.
        ("1 3\né 0,1 0,2 0,3\n".encode(), "line 2 .* '0,.'"),
        (b"a 0.1 0.2\rb 0.3 0.4\r", "line 1 .* CR"),
        (b"7\ta\t0.1 0.2\n", "line 1 has an extra column"),
        (b"6 12\n" + text(), "announces 6 rows, but 5 follow"),
        (b"4" + binary()[1:], "announces 4 rows, but 5 follow"),
        (binary()[:-9], "cut short in row 5"),
        (binary(vectors=VECTORS * np.float32([[1], [np.nan], [1], [1], [1]])), "row 2 holds NaN"),
        (binary(["a", "New York", "b", "c", "d"]), "row 2 .*\n.*token with a space"),
        (gzip.compress(text())[:-20], "cut short"),
        (b"0.1 0.2 0.3\n0.4 0.5 0.6\n", "no tokens"),
        (b"1 0 0\n0 1 0\n0 0 1\n", "no tokens"),
        (b"the 120\nof 80\n", "not a vector file"),
        (b"<html>Not found</html>\n", "not a vector file"),
        (text().decode().encode("utf-16"), "UTF-8"),
        (np.random.default_rng(0).bytes(5000), "not a vector file"),
        (b"0 300\n", "no vector"),
        (b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(write, content, message):
    assert_refused(write(content), message)


def test_line_numbers_run_on_across_blocks(write, monkeypatch):
    monkeypatch.setattr(vector_files, "BLOCK_BYTES", 500)
    assert_refused(write(text() * 20 + b"short 0.1\n"), "line 101 ")


def test_missing_file(tmp_path):
    assert_refused(tmp_path / "absent.vec", "No such file")


@pytest.mark.parametrize("name", ["lee_fasttext", "crime-and-punishment", "toy-model"])
def test_fasttext_model_gives_what_fasttext_exported(write, name):
    content = Path(datapath(f"{name}.bin")).read_bytes()
    vocabulary = read_static(write(gzip.compress(content)))
    expected = KeyedVectors.load_word2vec_format(datapath(f"{name}.vec"))
    assert vocabulary.strings == expected.index_to_key
    assert_allclose(vocabulary.vectors, expected.vectors, rtol=1e-4, atol=1e-6)


def test_fasttext_model_holds_only_the_words_it_saw():
    expected = load_facebook_vectors(datapath("lee_fasttext_new.bin"))
    assert "neverseen" in expected
    assert read_static(datapath("lee_fasttext_new.bin")).strings == list(expected.key_to_index)


@pytest.mark.parametrize("size", [20, 94, 1500, -1])
def test_truncated_fasttext_model(write, size):
    assert_refused(write(Path(datapath("toy-model.bin")).read_bytes()[:size]), "cut short")


@pytest.mark.parametrize("name", ["saved", "saved.gz"])
@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(("kind", "options"), [(Word2Vec, {}), (FastText, {"bucket": 50})])
def test_gensim_saves(tmp_path, kind, options, whole, name):
    model = kind(common_texts, vector_size=4, min_count=1, epochs=1, workers=1, **options)
    # With no limit, the arrays go to files of their own, as those of a large model do.
    (model if whole else model.wv).save(str(tmp_path / name), sep_limit=0)
    vocabulary = read_static(tmp_path / name, trust_pickle=True)
    assert_holds(vocabulary, model.wv.index_to_key, model.wv.vectors)


def test_the_none_key_that_gensim_leaves_for_a_repeat(write, tmp_path):
    keyed = KeyedVectors.load_word2vec_format(write(b"3 2\na 1 2\na 3 4\nb 5 6\n"))
    keyed.save(str(tmp_path / "saved"))
    vocabulary = read_static(tmp_path / "saved", trust_pickle=True)
    assert_holds(vocabulary, ["a", "b"], [[1, 2], [5, 6]], {"not text": 1})


def test_no_pickle_is_loaded_unasked(write, tmp_path):
    class Marker:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    assert_refused(write(pickle.dumps(Marker())), "set `trust_pickle: true`")
    assert_refused(write(npy(np.array([[Marker()]]))), "not a matrix", trust_pickle=True)
    assert not (tmp_path / "ran").exists()


def test_pickle_of_something_else(write):
    assert_refused(write(pickle.dumps({"a": 1})), "gensim's word vectors", trust_pickle=True)


@pytest.mark.parametrize(("name", "compress"), [("m.npy", bytes), ("m.npy.gz", gzip.compress)])
def test_matrix_is_joined_to_its_strings_before_rows_are_left_out(write, name, compress):
    write("\ufeffa\r\n\r\na\r\n#b\x85c\r\n d\r\n".encode(), "m.txt")
    path = write(compress(npy(np.asfortranarray(VECTORS, np.float64))), name)
    left_out = {"blank": 1, "repeated": 1}
    assert_holds(read_static(path), ["a", "#b\x85c", " d"], VECTORS[[0, 3, 4]], left_out)
    assert_holds(read_static(path, strings=write("\n".join(WORDS).encode(), "words")))


@pytest.mark.parametrize(
    ("content", "strings", "message"),
    [
        (npy(VECTORS), b"a\nb\n", "5 rows, but .*m.txt has 2 lines"),
        (npy(VECTORS), b"\xff", "m.txt.*\n.*UTF-8"),
        (npy(VECTORS)[:-4], b"a\n", "cut short"),
        (npy(VECTORS[0]), b"a\n", "must be a matrix"),
        (npy([[1.0], [1e300]]), b"a\nb\n", "row 2 holds NaN or infinity"),
        (text(), b"a\n", "remove `strings`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_matrix_faults(write, content, strings, message):
    assert_refused(write(content, "m.npy"), message, strings=write(strings, "m.txt"))


def test_matrix_without_strings(write):
    assert_refused(write(npy(VECTORS), "m.npy"), "m.txt.*\nSet `strings`")


@pytest.fixture
def catalogue(tmp_path, monkeypatch):
    """Point gensim's downloader at a folder that holds two models."""
    models = {}
    for name, layout in {"toy-text": "word2vec text", "toy-binary": "word2vec binary"}.items():
        content = gzip.compress(LAYOUTS[layout])
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").touch()
        (tmp_path / name / f"{name}.gz").write_bytes(content)
        checksum = hashlib.md5(content).hexdigest()
        models[name] = {"file_name": f"{name}.gz", "parts": 1, "checksum": checksum}
    listing = json.dumps({"models": models, "corpora": {"prose": {"file_name": "prose.gz"}}})
    monkeypatch.setattr(downloader, "urlopen", lambda url: io.BytesIO(listing.encode()))
    monkeypatch.setattr(downloader, "DOWNLOAD_BASE_URL", tmp_path.as_uri())
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path / "cache"))


def offline(url):
    raise URLError("no network")


@pytest.mark.usefixtures("catalogue")
class TestDownload:
    @pytest.mark.parametrize("name", ["toy-text", "toy-binary"])
    def test_is_readable_and_then_needs_no_network(self, monkeypatch, name):
        path = download_static(name)
        assert_holds(read_static(path))
        monkeypatch.setattr(downloader, "urlopen", offline)
        assert download_static(name) == path

    @pytest.mark.parametrize(
        ("name", "message"), [("toy-txt", "did you mean 'toy-text'"), ("prose", "is unknown")]
    )
    def test_unknown_model(self, name, message):
        with pytest.raises(ValueError, match=message):
            download_static(name)

    def test_no_network(self, monkeypatch):
        monkeypatch.setattr(downloader, "urlopen", offline)
        with pytest.raises(ValueError, match="gensim:toy-text could not be downloaded"):
            download_static("toy-text")

    def test_damaged_download(self, tmp_path):
        (tmp_path / "toy-text" / "toy-text.gz").write_bytes(b"other")
        with pytest.raises(ValueError, match="Checksum"):
            download_static("toy-text")
