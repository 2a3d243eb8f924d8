"""Read a word list: a word a line, or a table with counts."""

import re
from dataclasses import replace
from os import PathLike
from pathlib import Path

from embedscope.inputs.formats import find_separator, make_table, read_table, split
from embedscope.inputs.tables import Row, Table, is_number, key, show, to_number

COMMENT = "#!comment:"
WORD_NAMES = {"word", "words", "wordform", "token", "tokens", "term", "terms", "ngram", "text"}

_AS_TYPED = "To keep each line whole, put `word` on the first line and give column='word'."


def read_words(path: str | PathLike[str], column: str | None = None) -> list[str]:
    """The words of a file in its order: trimmed, in NFC and without repeats.

    `column` names the words' column, for a header that does not use the usual names.
    """
    if column is not None and (not isinstance(column, str) or not column.strip()):
        raise ValueError(f"column must be the name of a column, not {column!r}")
    path = Path(path)
    content = read_table(path)
    table = content if isinstance(content, Table) else _from_lines(path, content, column)
    rows = [row for row in table.rows if not row.cells[0].startswith(COMMENT)]
    table, found = _locate(make_table(path, rows, table.unit, table.keyed), column)
    words = table.texts(found, "word")
    table.check_total(words[-1])
    return list(dict.fromkeys(words))


def _from_lines(path: Path, lines: list[str], column: str | None) -> Table:
    """A table where most lines hold a separator; in a list, `,` and `"` are words."""
    lines = ["" if line.lstrip().startswith(COMMENT) else line for line in lines]
    whole = make_table(path, (Row(n, [line]) for n, line in enumerate(lines, 1)))
    texts = [row.cells[0].strip() for row in whole.rows]
    if _is_sheet(path):
        whole = make_table(path, (Row(row.line, [_unquote(row.cells[0])]) for row in whole.rows))
    if column is not None and whole.rows[0].cells[0].strip().casefold() == column.casefold():
        return whole
    separator = find_separator(lines)
    divided = sum(separator in re.sub('^"[^"]*"', "", row) for row in lines if len(row) > 1)
    if 2 * divided > len(texts):
        return split(path, lines, separator)
    for row, text in zip(whole.rows, texts, strict=True):
        if "\t" in text:
            raise whole.error(row, f"{show([text])} holds a tab; give every line the same columns")
    return _split_counts(whole, texts)


def _is_sheet(path: Path) -> bool:
    """Whether even a single column may have quoting and a header."""
    return path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xlsm")


def _unquote(line: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', line.strip())
    return quoted[1].replace('""', '"') if quoted else line


def _split_counts(whole: Table, texts: list[str]) -> Table:
    """Counts after or before a space. Only their order tells them from `Apollo 11`."""
    for side, divide in ((1, str.rsplit), (0, str.split)):
        cells = [divide(text, None, 1) for text in texts]
        counts = [to_number(two[side]) for two in cells if len(two) == 2 and is_number(two[side])]
        if 2 * len(counts) <= len(texts):
            continue
        headed = len(cells[0]) == 2 and key(cells[0][1 - side]) in WORD_NAMES
        falling = len(counts) == len(texts) > 2 and counts == sorted(counts, reverse=True)
        if falling or (headed and len(counts) == len(texts) - 1):
            rows = [Row(row.line, two) for row, two in zip(whole.rows, cells, strict=True)]
            return replace(whole, rows=rows)
        row = next(row for row in whole.rows if any(map(is_number, row.cells[0].split())))
        raise whole.error(
            row,
            f"the number in {show(row.cells)} may be a count or part of the word; "
            f"set counts off with a tab.\n{_AS_TYPED}",
        )
    return whole


def _locate(table: Table, column: str | None) -> tuple[Table, int]:
    """The rows that hold words, and the words' column."""
    names = WORD_NAMES if column is None else {column}
    index = table.find_header([names])
    if index is not None and (column is not None or _is_header(table, index)):
        return table.below(index), table.column(table.rows[index], names, "column")
    if column is not None:
        raise table.no_such_column([column])
    if table.keyed:
        header = table.rows[0]
        raise table.error(header, f"give `column`: which of {show(header.cells)} holds the words?")
    return _without_header(table)


def _is_header(table: Table, index: int) -> bool:
    """The usual names are words too, so a row that has one may be data."""
    row, above, below = table.rows[index], table.rows[:index], table.rows[index + 1 :]
    if table.keyed:
        return True
    if row.filled() == 1:
        sheet = _is_sheet(table.path) or len(row.cells) > 1
        return sheet and index == 0 and "".join(row.cells).strip().isalpha()
    titled = all(title.filled() < row.filled() for title in above)
    return not row.has_number() and (titled or all(data.has_number() for data in below[:3]))


def _without_header(table: Table) -> tuple[Table, int]:
    used = {n for row in table.rows for n, cell in enumerate(row.cells) if cell.strip()}
    if len(used) == 1:
        return table, used.pop()
    texts, numbers = table.kinds()
    # A row unlike the others is an unknown header, a title or a word cut at a separator.
    for row in table.rows:
        counted = numbers and all(is_number(row.cell(number)) for number in numbers)
        if len(texts) != 1 or not counted or row.filled() > len(numbers) + 1:
            raise table.error(
                row,
                f"cannot tell the word in {show(row.cells)}; head its column `word`, "
                f"or give the column's name as `column`.\n{_AS_TYPED}",
            )
    return table, texts[0]
