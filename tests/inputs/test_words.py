import random
import unicodedata

import pandas as pd
import pytest

from embedscope.inputs.words import read_words

WORDS = ["of", '"', "word", "NA", "null", "042", ",", "#tag", "San José", "1,000", "雨"]
FRAME = pd.DataFrame({"Word": WORDS, "count": range(len(WORDS), 0, -1)})


def read(tmp_path, content, name="words.txt", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_words(path, **options)


def counted(pattern):
    return "".join(pattern.format(word=w, count=90 - n, rank=n + 1) for n, w in enumerate(WORDS))


LAYOUTS = {
    "list": "\n".join(WORDS),
    "typed": "\ufeff#!comment: a, b\r\n" + counted(" {word} \r\n\r\nof\r\n#!comment:\r\n"),
    "decomposed": unicodedata.normalize("NFD", "\n".join(WORDS)) + "\nSan José",
    "tabs": counted("{word}\t{count}\n"),
    "ranks": counted("{rank}\t{word}\t{count},000\n"),
    "title": "Top words\t\n\t\nCount\tTOKEN \tNote\n" + counted("{count}\t{word}\tseen\n"),
    "spaces": counted("{word} {count}\n"),
    "spaces and header": "word count\n" + counted("{word} {rank}\n"),
    "uniq -c": counted("     {count} {word}\n"),
    "commas": FRAME.to_csv(),
    "semicolons": FRAME.to_csv(sep=";", index=False, header=False),
    "quoted tabs": FRAME.to_csv(sep="\t", index=False),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_words(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == WORDS


@pytest.mark.parametrize("columns", [["Word"], ["count", "Word"]])
@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda frame, path: frame.to_csv(path, index=False)),
        ("a.xlsx", lambda frame, path: frame.to_excel(path, index=False)),
        ("a.jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("a.parquet", pd.DataFrame.to_parquet),
    ],
)
def test_formats_give_the_same_words(tmp_path, name, write, columns):
    write(FRAME[columns], tmp_path / name)
    assert read_words(tmp_path / name) == WORDS


def test_a_column_name_may_be_a_word(tmp_path):
    assert read(tmp_path, "word\nof") == ["word", "of"]
    assert read(tmp_path, "word\t9\nof\t5") == ["word", "of"]
    assert read(tmp_path, "of\nword\nto", "a.csv") == ["of", "word", "to"]
    assert read(tmp_path, "of\t9\nto\t5\ntotal\t2") == ["of", "to", "total"]


def test_column_settles_what_is_ambiguous(tmp_path):
    assert read(tmp_path, "Wort;Zahl\nund;9", column="wort") == ["und"]
    assert read(tmp_path, "word\nArea 51\nRoute 66", column="word") == ["Area 51", "Route 66"]
    assert read(tmp_path, "word\nRome, NY\nRome, GA", column="word") == ["Rome, NY", "Rome, GA"]
    with pytest.raises(ValueError, match="did you mean 'Wort'"):
        read(tmp_path, "Wort;Zahl\nund;9", column="Worte")
    with pytest.raises(ValueError, match="column must be"):
        read(tmp_path, "of", column=0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Wort\tZahl\nund\t9\nder\t8", "line 1: cannot tell the word in 'Wort'"),
        ("of\tADP\nword\tNOUN\ngo\tVERB", "line 1: cannot tell"),
        ("red, green, blue", "line 1: cannot tell"),
        ("Area 51\nRoute 66", "line 1: the number in 'Area 51'"),
        ("of\nto\t5\nin", "line 2: .* holds a tab"),
        ("word,count\nof,9\n,5", "line 3: no word"),
        ("word,count\nof,9\nto,5\nTotal,14", "line 4: .* sums the rows"),
        ("word,token\nof,to", "'word', 'token' all fit"),
        ("word,count\n", "no rows"),
        ("#!comment: nothing\n", "is empty"),
        ("of\nthé".encode("cp1252"), "line 2: .* save it as UTF-8"),
    ],
)
def test_bad_lists_are_explained(tmp_path, content, message):
    with pytest.raises(ValueError, match=r"words\.txt.*" + message) as caught:
        read(tmp_path, content)
    assert len(str(caught.value).splitlines()) <= 2


def test_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_words(tmp_path / "absent.txt")


@pytest.mark.parametrize("pattern", ["{}\n", "{}\t7\n"])
def test_arbitrary_unicode_survives(tmp_path, pattern):
    rng = random.Random(0)
    codes = [*rng.sample(range(32, 0xD800), 200), *rng.sample(range(0xE000, 0x110000), 50)]
    alphabet = [*map(chr, codes), *'",; #\\\u0301\u2028\x85\x0c' * 5]
    words = ["".join(rng.choices(alphabet, k=rng.randint(1, 6))) for _ in range(2000)]
    words = [word for word in words if word.strip()]
    expected = dict.fromkeys(unicodedata.normalize("NFC", word.strip()) for word in words)
    assert read(tmp_path, "".join(map(pattern.format, words))) == list(expected)
