"""Read a set of text pairs with similarity scores."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import dropwhile
from os import PathLike
from pathlib import Path

import pandas as pd

from embedscope.inputs.formats import find_separator, read_table, split
from embedscope.inputs.tables import Row, Table, is_number, show

_STEMS = ("sentence", "sent", "s", "text", "word", "w", "term", "phrase", "question")
FIRST_NAMES = {stem + end for stem in _STEMS for end in "1a"} | {"premise"}
SECOND_NAMES = {stem + end for stem in _STEMS for end in "2b"} | {"hypothesis"}
SCORE_NAMES = {
    *("score", "scores", "label", "labels", "gold", "gold score", "rating", "human", "mean"),
    *("sim", "similarity", "similarity score", "relatedness", "relatedness score", "SimLex999"),
}

# Genre, file, year and index come first; the texts' sources may follow.
STS_COLUMNS = [5, 6, 4]


def read_pairs(path: str | PathLike[str], columns: Sequence[str] | None = None) -> pd.DataFrame:
    """The columns `text1`, `text2` and `score` of a CSV, TSV, JSON Lines, Parquet or xlsx file.

    Rows keep the file's order, and texts are trimmed and in NFC. `columns` names the first text,
    the second text and the score, for a header that does not use the usual names.
    """
    _check_columns(columns)
    path = Path(path)
    usual = [FIRST_NAMES, SECOND_NAMES, SCORE_NAMES]
    names = usual if columns is None else [{name} for name in columns]
    content = read_table(path, names)
    table = content if isinstance(content, Table) else split(path, content, find_separator(content))
    if columns is not None and table.find_header(names) is None:
        raise table.no_such_column(list(columns))
    table, (first, second, score) = _locate(table, names)
    texts = {"text1": table.texts(first, "first text"), "text2": table.texts(second, "second text")}
    scores = table.numbers(score, "score")
    if min(scores) == max(scores):
        raise ValueError(
            f"{path}: the scores do not vary (all are {scores[0]:g}); use a split with labels, "
            "since test splits such as GLUE's hide theirs"
        )
    return pd.DataFrame({**texts, "score": scores})


def _check_columns(columns: Sequence[str] | None) -> None:
    if columns is None:
        return
    # A set has no order to tell the texts from the score.
    ordered = isinstance(columns, Collection) and not isinstance(columns, str | set | frozenset)
    names = [name for name in columns if isinstance(name, str) and name.strip()] if ordered else []
    if len(set(names)) != 3 or len(columns) != 3:
        raise ValueError(
            f"columns must be three names (first text, second text, score), not {columns!r}"
        )


def _locate(table: Table, names: list[set[str]]) -> tuple[Table, list[int]]:
    """The rows that hold pairs, and the columns of the two texts and the score."""
    index = table.find_header(names)
    if index is None:
        return _without_header(table)
    found = [table.column(table.rows[index], options, "columns") for options in names]
    if len(set(found)) < 3:
        raise table.error(table.rows[index], "`columns` names one column twice; name three")
    return table.below(index), found


def _without_header(table: Table) -> tuple[Table, list[int]]:
    table = replace(table, rows=list(dropwhile(_is_comment, table.rows)) or table.rows)
    first = table.rows[0]
    if not table.keyed and first.has_number():
        texts, numbers = table.kinds()
        if texts[:2] == [0, 1] and {3, 4} <= set(numbers) and {5, 6} <= set(texts):
            _check_width(table, 9)
            return table, STS_COLUMNS
        if len(texts) == 2 and len(numbers) == 1:
            _check_width(table, max(texts + numbers) + 1)
            return table, texts + numbers
    raise table.error(
        first,
        f"cannot tell two texts and one number in {show(first.cells)}; correct or delete the row.\n"
        "Or head the columns sentence1, sentence2 and score, or give their names as `columns`.",
    )


def _is_comment(row: Row) -> bool:
    start = row.cells[0]
    marked = start == "#" or start.startswith(("# ", "sep="))
    return marked and not any(map(is_number, row.cells[2:]))


def _check_width(table: Table, width: int) -> None:
    for row in table.rows:
        if "".join(row.cells[width:]).strip():
            raise table.error(
                row,
                f"{show(row.cells)} is more than {width} cells; "
                "put values that hold the separator in double quotes",
            )
