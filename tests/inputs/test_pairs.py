import csv
import datetime
import json
import random
import unicodedata

import pandas as pd
import pytest
from openpyxl import Workbook

from embedscope.inputs.pairs import read_pairs

PAIRS = [['"Wait, he wrote.', "007", 1.5], ["NA", "null", 4.25], ["été", "雨", 0.0]]
HEADER = ["sentence1", "sentence2", "score"]
BODY = '"""Wait, he wrote.",007,1.5\nNA,null,4.25\nété,雨,0\n'
TABS = '"Wait, he wrote.\t007\t1.5\nNA\tnull\t4.25\nété\t雨\t0\n'


def read(tmp_path, content, name="pairs.csv", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pairs(path, **options).to_numpy().tolist()


def workbook(path, *sheets):
    book = Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


LAYOUTS = {
    "header": "sentence1,sentence2,score\n" + BODY,
    "no header": BODY,
    "CRLF and BOM": "\ufeff" + BODY.replace("\n", "\r\n"),
    "CR": BODY.replace("\n", "\r"),
    "decomposed": unicodedata.normalize("NFD", BODY),
    "empty rows": "\n,,\n" + BODY.replace("\n", "\n  \n,,\n"),
    "trailing separators": BODY.replace("\n", ",\n"),
    "Markdown": f"```csv\n{BODY}```\n",
    "title": "Ratings,2024\n\nText A,TEXT_B,Similarity (0-5)\n" + BODY,
    "typed spaces": 's1, s2, gold\n """Wait, he wrote.", 007 , 1.5\nNA, null, 4.25\nété, 雨, 0',
    "semicolons": 'sep=;\nLabel;Word 2;Word 1\n1,5;007;"""Wait, he wrote."\n4,25;null;NA\n0;雨;été',
    "score first": '1.5,"""Wait, he wrote.",007\n4.25,NA,null\n0,été,雨',
    "plain tabs": TABS,
    "comments": "# Ratings, in full\n# Left\tRight\tVote\n" + TABS,
    "quoted tabs": TABS.replace('"Wait, he wrote.', '"""Wait, he wrote."'),
    "GLUE": "index\tsentence1\tsentence2\tscore\n"
    + "".join(f"{n}\t{line}\n" for n, line in enumerate(TABS.splitlines())),
    "STS Benchmark": "".join(
        f"forum\tanswers\t2015\t{n:04}\t{score}\t{a}\t{b}" + "\tsite\tsite" * (n == 1) + "\n"
        for n, (a, b, score) in enumerate(PAIRS)
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_pairs(tmp_path, layout):
    assert read(tmp_path, LAYOUTS[layout]) == PAIRS


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", pd.DataFrame.to_csv),
        ("a.jsonl", lambda frame, path: frame.to_json(path, orient="records", lines=True)),
        ("a.json", lambda frame, path: frame.to_json(path, orient="records", indent=2)),
        ("a.parquet", pd.DataFrame.to_parquet),
        ("a.XLSX", lambda frame, path: frame.to_excel(path, startrow=2, engine="openpyxl")),
    ],
)
def test_formats_give_the_same_frame(tmp_path, name, write):
    write(pd.DataFrame(PAIRS, columns=HEADER), tmp_path / name)
    expected = pd.DataFrame(PAIRS, columns=["text1", "text2", "score"])
    pd.testing.assert_frame_equal(read_pairs(str(tmp_path / name)), expected)


@pytest.mark.parametrize(
    "rows",
    [
        [['"Go', "a", 1], ['home"', "b", 2]],
        [['"Go', 'home"', 1], ["a", "b", 2], ["c", "d", 3]],
        [['"Go"', "a", 1], ["b", "c", 2]],
        [["#tag", "a", 1], ["# of cats", "b", 2], ["# of cats", "b", 2]],
    ],
)
def test_unquoted_tabs_keep_every_row_and_mark(tmp_path, rows):
    assert read(tmp_path, "".join(f"{a}\t{b}\t{score}\n" for a, b, score in rows)) == rows


def test_columns_choose_among_rivals(tmp_path):
    content = "de,EN,score,label\nHund,dog,1,-30\nKatze,cat,2,4E2\n"
    pairs = read(tmp_path, content, columns=("en", "de", "label"))
    assert pairs == [["dog", "Hund", -30], ["cat", "Katze", 400]]
    with pytest.raises(ValueError, match="'lable' is unknown; did you mean 'label'"):
        read(tmp_path, content, columns=("en", "de", "lable"))


@pytest.mark.parametrize("columns", ["abc", ["a", "b"], ["a", "a", "b"], [0, 1, 2], 3, {*"abc"}])
def test_columns_must_be_three_names(tmp_path, columns):
    with pytest.raises(ValueError, match="three names"):
        read(tmp_path, BODY, columns=columns)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('s1,s2,score\n"a\nb",c,1\n\nd,e,low\n', "line 5: the score 'low' is not a number"),
        *(
            (f"s1,s2,score\na,b,1\nc,d,{value}", f"line 3: the score '{value}'")
            for value in ("", "nan", "inf", "1e999", "1_0", "4.2.1", "80%")
        ),
        ("s1,s2,score\na,b,1\nSum,,1", "line 3: no second text"),
        ("s1,s2,score\na,b,4,5\nc,d,1", "line 2: .* 4 cells"),
        ("a,b,1\nc,d,2\ne,f,3,5", "line 3: .* more than 3 cells"),
        ("a;b;1,250\nc;d;900", "line 1: the comma in '1,250'"),
        ("a;b;1.250\nc;d;2,5", "line 2: the comma in '2,5'"),
        ('a,b,1\n"c,d,2\ne,f,3', "line 2: cannot split"),
        ('a,b,1\n"c,d,2\ne",f,3', "line 2: .* joins whole rows"),
        ("s1,s2,score,label\na,b,1,2", "'score', 'label' all fit"),
        ("de,en,note\na,b,1\nc,d,2", "line 1: cannot tell"),
        ("1,a,3\n2,b,4", "line 1: cannot tell"),
        ("0,1,2\na,b,1\nc,d,2", "line 1: .* header or data"),
        ("a,b,1\nc,d,2\ns1,s2,score\ne,f,3", "line 3: the score 'score'"),
        ("a,b,-1\nc,d,-1", "scores do not vary"),
        ("s1,s2,score\n", "no rows"),
        ("\n\n", "is empty"),
        ("a,b,1\né,d,2".encode("cp1252"), "line 2: .* save it as UTF-8"),
        ("a,b,1\nc,d,2".encode("utf-16-le"), "save it as UTF-8"),
    ],
)
def test_bad_text_is_explained(tmp_path, content, message):
    with pytest.raises(ValueError, match=r"pairs\.csv.*" + message) as caught:
        read(tmp_path, content)
    assert len(str(caught.value).splitlines()) <= 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"s1": "c", "s2": "d", "score": 2},', "not JSON"),
        ('{"s1": null, "s2": "d", "score": 2}', "no first text"),
        ('{"s1": ["c"], "s2": "d", "score": 2}', "is not text"),
        ('{"s1": "\\ud83d", "s2": "d", "score": 2}', "is not text"),
        ('{"s1": "c", "s2": "d"}', "not a number"),
        ("7", "must be an object"),
    ],
)
def test_bad_records_are_explained(tmp_path, line, message):
    with pytest.raises(ValueError, match=f"line 3: .*{message}"):
        read(tmp_path, '{"s1": "a", "s2": "b", "score": 1}\n\n' + line, "pairs.jsonl")


@pytest.mark.parametrize("text", ["#N/A", True, datetime.date(2024, 3, 1)])
def test_cells_that_a_spreadsheet_converted_are_refused(tmp_path, text):
    with pytest.raises(ValueError, match=r"row 3: .* is not text"):
        read_pairs(workbook(tmp_path / "a.xlsx", [HEADER, ["a", "b", 1], [text, "c", 2]]))


def test_a_header_tells_the_data_from_a_sheet_of_notes(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["Rated in May"]], [HEADER, *PAIRS])
    assert read_pairs(path).to_numpy().tolist() == PAIRS


def test_unreadable_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_pairs(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="is a folder"):
        read_pairs(tmp_path)
    with pytest.raises(ValueError, match="all but one"):
        read_pairs(workbook(tmp_path / "two.xlsx", PAIRS, PAIRS))
    for name in ("a.xlsx", "a.parquet"):
        with pytest.raises(ValueError, match=f"{name} is not a"):
            read(tmp_path, BODY, name)


def arbitrary_text(rng):
    codes = [rng.choice([rng.randrange(1, 0xD800), rng.randrange(0xE000, 0x110000)]) for _ in "abc"]
    parts = [chr(code) for code in codes if code != 13] + rng.choices('",;\t\n #\\\u2028\x85', k=3)
    return "".join(rng.sample(parts, len(parts)))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t")
def test_arbitrary_unicode_survives(tmp_path, separator, quoting):
    rng = random.Random(0)
    rows = [[arbitrary_text(rng), arbitrary_text(rng), rng.gauss(0, 1e3)] for _ in range(300)]
    expected = [[*(unicodedata.normalize("NFC", t.strip()) for t in r[:2]), r[2]] for r in rows]
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([HEADER, *rows])
    assert read_pairs(tmp_path / "a.csv").to_numpy().tolist() == expected
    lines = [json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=False) for row in rows]
    assert read(tmp_path, "\n".join(lines), "a.jsonl") == expected
