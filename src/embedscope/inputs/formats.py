"""Turn a file into a table: delimited text, JSON, Parquet or a workbook."""

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from embedscope.inputs.tables import HEAD, NotText, Row, Table, is_number, show

# The rarer a character is in prose, the surer it is a separator.
SEPARATORS = "\t;,"


def read_table(path: Path, names: Sequence[Collection[str]] = ()) -> Table | list[str]:
    """The table of a format that has cells of its own, or else the lines of the text.

    A header with `names` tells a workbook's data from its sheets of notes.
    """
    if path.is_dir():
        raise ValueError(f"{path} is a folder; name a file in it")
    data, suffix = path.read_bytes(), path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        return _parquet(path, data)
    if suffix in (".xlsx", ".xlsm"):
        return _workbook(path, data, names)
    lines = _lines(path, data)
    return _json(path, lines) if suffix in (".json", ".jsonl", ".ndjson") else lines


def make_table(path: Path, rows: Iterable[Row], unit: str = "line", keyed: bool = False) -> Table:
    filled = [row for row in rows if "".join(row.cells).strip()]
    if not filled:
        raise ValueError(f"{path} is empty; check that it was saved or downloaded in full")
    return Table(path, filled, unit, keyed)


def find_separator(lines: list[str]) -> str:
    """The first separator that sets off a number in most lines, or else splits the most."""
    head = [line for line in lines[: 2 * HEAD] if line.strip(SEPARATORS + " ")]
    for separator in SEPARATORS:
        rows = [line.replace('"', "").split(separator) for line in head if separator in line]
        if 2 * sum(any(map(is_number, cells)) for cells in rows) > len(head):
            return separator
    return max(SEPARATORS, key=lambda separator: sum(separator in line for line in head))


def split(path: Path, lines: list[str], separator: str) -> Table:
    if separator != "\t":
        return make_table(path, _quoted(path, lines, separator))
    # GLUE and the STS Benchmark do not quote, but spreadsheets and pandas do.
    plain = make_table(path, (Row(n, line.split("\t")) for n, line in enumerate(lines, 1)))
    if not any('"' in line for line in lines):
        return plain
    try:
        quoted = make_table(path, _quoted(path, lines, "\t"))
    except ValueError:
        return plain
    return quoted if _writer_quoted(plain.rows, quoted.rows) else plain


def _writer_quoted(plain: list[Row], quoted: list[Row]) -> bool:
    """Whether a program added the quotation marks: to all texts, or to those that need them."""
    [(width, _)] = Counter(len(row.cells) for row in quoted[:HEAD]).most_common(1)
    if any("\t" in "".join(row.cells) and len(row.cells) < width for row in quoted):
        return False
    if len(plain) != len(quoted) or any("\t" in "".join(row.cells) for row in quoted):
        return True
    cells = [cell for row in plain for cell in row.cells if cell.strip() and not is_number(cell)]
    marked = [cell for cell in cells if '"' in cell]
    if not all(cell[0] == cell[-1] == '"' for cell in marked):
        return False
    # Excel also quotes a text for its commas or semicolons.
    needed = all(re.search('[",;]', cell[1:-1]) for cell in marked)
    return needed or 10 * len(marked) >= 8 * len(cells)


def _quoted(path: Path, lines: list[str], separator: str) -> list[Row]:
    source = (line + "\n" for line in lines)
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 0
    try:
        for cells in reader:
            spanned = lines[start : reader.line_num]
            if len(spanned) > 1 and all(_whole(line, separator, len(cells)) for line in spanned):
                raise csv.Error("a quotation mark joins whole rows")
            rows.append(Row(start + 1, cells))
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"{path}, line {start + 1}: cannot split {show([lines[start]])} ({error}).\n"
            'Put the text in double quotes and write "" for each one in it, or use JSON Lines.'
        ) from None
    return rows


def _whole(line: str, separator: str, width: int) -> bool:
    cells = line.split(separator)
    return len(cells) >= width and any(map(is_number, cells))


def _lines(path: Path, data: bytes) -> list[str]:
    remedy = "save it as UTF-8 (in Excel, 'CSV UTF-8'), xlsx or Parquet"
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}, line {line}: this is not UTF-8 text; {remedy}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"{path}, line {line}: text cannot hold a NUL character; {remedy}")
    # str.splitlines would also break at characters that texts may hold, such as U+2028.
    lines = re.split("\r\n|\r|\n", text.rstrip("\r\n"))
    if len(lines) > 2 and re.fullmatch(r"```\w*", lines[0]) and lines[-1] == "```":
        lines[0] = lines[-1] = ""  # Pasted from Markdown.
    return lines


def _json(path: Path, lines: list[str]) -> Table:
    text = "\n".join(lines)
    if text.lstrip().startswith("["):
        return _records(path, dict(enumerate(_parse(path, text, 1), 1)), "record")
    records = {n: _parse(path, line, n) for n, line in enumerate(lines, 1) if line.strip()}
    return _records(path, records, "line")


def _parse(path: Path, text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{path}, line {line + error.lineno - 1}: not JSON at column {error.colno} "
            f"({error.msg}); write one object a line, with no commas or comments between"
        ) from None


def _records(path: Path, records: dict[int, Any], unit: str) -> Table:
    for number, record in records.items():
        if not isinstance(record, dict):
            value = show([str(record)])
            raise ValueError(f"{path}, {unit} {number}: {value} must be an object with named keys")
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    rows = [Row(n, [_cell(record.get(name)) for name in names]) for n, record in records.items()]
    return make_table(path, [Row(0, names), *rows], unit, keyed=True)


def _parquet(path: Path, data: bytes) -> Table:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        records = ParquetFile(BytesIO(data)).read().to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"{path} is not a whole Parquet file; export it again") from error
    return _records(path, dict(enumerate(records, 1)), "row")


def _workbook(path: Path, data: bytes, names: Sequence[Collection[str]]) -> Table:
    from openpyxl import load_workbook

    try:
        book = load_workbook(BytesIO(data), read_only=True, data_only=True)
        sheets = {s.title: _sheet(s) for s in book.worksheets if s.sheet_state == "visible"}
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"{path} is not a workbook; save it as xlsx, with no password") from error
    used = [title for title, rows in sheets.items() if any(row.filled() for row in rows)]
    used = [t for t in used if Table(path, sheets[t]).find_header(names) is not None] or used
    if len(used) > 1:
        raise ValueError(f"{path} has the sheets {show(used)}; hide or delete all but one")
    return make_table(path, sheets[used[0]] if used else [], "row")


def _sheet(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs record too small a size, which would hide rows.
    rows = [
        [NotText(cell.value) if cell.data_type == "e" else _cell(cell.value) for cell in row]
        for row in sheet.iter_rows()
    ]
    width = max(map(len, rows), default=0)
    return [Row(n, cells + [""] * (width - len(cells))) for n, cells in enumerate(rows, 1)]


def _cell(value: object) -> str:
    if value is None or value != value:  # pandas writes a missing text as NaN.
        return ""
    return str(value) if type(value) in (str, int, float, Decimal) else NotText(value)
