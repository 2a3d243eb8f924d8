"""A property of words from a table: a number, such as syllables, or a class."""

from os import PathLike
from pathlib import Path

import pandas as pd

from embedscope.inputs.formats import find_separator, read_table, split
from embedscope.inputs.tables import Table, is_number


def read_labels(
    path: str | PathLike[str], column: str, word_column: str = "word", kind: str = "auto"
) -> pd.Series:
    """The labels of the words that have one, as floats or strings, indexed by word.

    With `kind` auto, a column that is mostly numbers must be all numbers.
    """
    path = Path(path)
    names = [{word_column}, {column}]
    content = read_table(path, names)
    table = content if isinstance(content, Table) else split(path, content, find_separator(content))
    header = table.find_header(names)
    if header is None:
        raise table.no_such_column([word_column, column])
    words, labels = (table.column(table.rows[header], own, "column") for own in names)
    rows = [row for row in table.below(header).rows if row.cell(labels).strip()]
    table = Table(path, rows, table.unit)
    numeric = 2 * sum(is_number(row.cell(labels)) for row in rows) > len(rows)
    as_numbers = numeric if kind == "auto" else kind == "number"
    values = (table.numbers if as_numbers else table.texts)(labels, column)

    found: dict[str, object] = {}
    for row, word, value in zip(rows, table.texts(words, "word"), values, strict=True):
        if found.setdefault(word, value) != value:
            raise table.error(
                row, f"{word!r} has {found[word]!r} above and {value!r} here; keep one"
            )
    if len(set(found.values())) < 2:
        raise ValueError(f"{path}: the column {column!r} must hold at least two different labels")
    table.check_total(rows[-1].cell(words))
    return pd.Series(found)
