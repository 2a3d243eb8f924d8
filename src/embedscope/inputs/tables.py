"""Rows of cells, and what can be read off them: the header, the texts and the numbers."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from embedscope.config.defaults import LONGEST_TEXT
from embedscope.names import unknown

# Rows that are enough to show a layout, title included.
HEAD = 100

_NUMERAL = re.compile(r"\s*[-+−]?[.,]?\d[\d.,．]*(?:[eE][-+]?\d+)?%?\s*")  # noqa: RUF001
_MARKS = str.maketrans({"−": "-", "\N{FULLWIDTH FULL STOP}": ".", ",": "."})
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_SURROGATE = re.compile("[\ud800-\udfff]")


class NotText(str):
    """The spelling of a date, a list or the like: harmless unless its column is used."""


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    def has_number(self) -> bool:
        return any(map(is_number, self.cells))


@dataclass(frozen=True)
class Table:
    """The rows of a file that are not empty. With `keyed`, the first is surely a header."""

    path: Path
    rows: list[Row]
    unit: str = "line"
    keyed: bool = False

    def error(self, row: Row, problem: str) -> ValueError:
        place = f", {self.unit} {row.line}" if row.line else ""
        return ValueError(f"{self.path}{place}: {problem}")

    def find_header(self, names: Sequence[Collection[str]]) -> int | None:
        """The first row with one of each set of names, if only a title stands above it."""
        wanted = [{key(name) for name in options} for options in names]
        for index, row in enumerate(self.rows[: 1 if self.keyed else HEAD]):
            if all(options & set(map(key, row.cells)) for options in wanted):
                return index
            if row.filled() >= max(len(names), 2) and row.has_number():
                break
        return None

    def column(self, header: Row, names: Collection[str], option: str) -> int:
        keys = set(map(key, names))
        found = [index for index, cell in enumerate(header.cells) if key(cell) in keys]
        if len(names) == 1:
            found = [index for index in found if header.cells[index].strip() in names] or found
        if len(found) > 1:
            rivals = show([header.cells[index] for index in found])
            raise self.error(header, f"{rivals} all fit; rename one, or choose with `{option}`")
        return found[0]

    def no_such_column(self, names: Sequence[str]) -> ValueError:
        header = max(self.rows[: 1 if self.keyed else HEAD], key=lambda row: _fit(row, names))
        cells = [cell.strip()[:40] for cell in header.cells if cell.strip()]
        name = min(names, key=lambda name: key(name) in map(key, cells))
        return self.error(header, f"the column {unknown(name, cells[:12])}")

    def below(self, index: int) -> Self:
        """The rows under a header. One that is wider has its cells in the wrong columns."""
        header, *rows = self.rows[index:]
        if not rows:
            raise self.error(header, "there are no rows below the header; check the export")
        named = max(column for column, cell in enumerate(header.cells) if cell.strip()) + 1
        for row in rows:
            if len(row.cells) > len(header.cells) and "".join(row.cells[named:]).strip():
                raise self.error(
                    row,
                    f"{show(row.cells)} is {len(row.cells)} cells, but the header has {named}; "
                    "put values that hold the separator in double quotes",
                )
        return replace(self, rows=rows)

    def kinds(self) -> tuple[list[int], list[int]]:
        """For a table without a header: the columns that are mostly texts, and mostly numbers."""
        first, head = self.rows[0], self.rows[:HEAD]
        labels = [cell for cell in first.cells if cell]
        if len(labels) > 1 and labels == [str(index) for index in range(len(labels))]:
            raise self.error(first, f"{show(labels)} may be a header or data; name the columns")
        texts: list[int] = []
        numbers: list[int] = []
        for column in range(max(len(row.cells) for row in head)):
            cells = [row.cell(column) for row in head if row.cell(column).strip()]
            if 2 * len(cells) >= len(head):
                (numbers if 2 * sum(map(is_number, cells)) >= len(cells) else texts).append(column)
        return texts, numbers

    def texts(self, column: int, name: str) -> list[str]:
        texts = []
        for row in self.rows:
            cell = row.cell(column)
            if not cell.strip():
                raise self.error(row, f"no {name} in {show(row.cells)}; add it or delete the row")
            if isinstance(cell, NotText) or _SURROGATE.search(cell):
                raise self.error(row, f"the {name} {show([cell])} is not text; store it as text")
            if len(cell) > LONGEST_TEXT:
                raise self.error(row, f"the {name} has more than {LONGEST_TEXT:,} characters")
            texts.append(unicodedata.normalize("NFC", cell.strip()))
        return texts

    def numbers(self, column: int, name: str) -> list[float]:
        cells = {row.line: row.cell(column).strip() for row in self.rows}
        numbers = [to_number(cell) for cell in cells.values()]
        for row, number in zip(self.rows, numbers, strict=True):
            if not math.isfinite(number):
                value = show([cells[row.line]])
                raise self.error(
                    row, f"the {name} {value} is not a number; correct it or delete the row"
                )
        self._check_commas(cells)
        return numbers

    def check_total(self, last_word: str) -> None:
        """A spreadsheet's closing sum would pass for a word."""
        *rows, last = self.rows
        if key(last_word) not in ("total", "grandtotal", "sum") or len(rows) < 2:
            return
        for column, cell in enumerate(last.cells):
            if to_number(cell) == sum(to_number(row.cell(column)) for row in rows):
                raise self.error(last, f"{show(last.cells)} sums the rows above; delete the row")

    def _check_commas(self, cells: Mapping[int, str]) -> None:
        """A comma is a decimal mark only where the column rules out thousands."""
        commas = [row for row in self.rows if "," in cells[row.line]]
        if commas and (
            any("." in cell for cell in cells.values())
            or all(_THOUSANDS.fullmatch(cells[row.line]) for row in commas)
        ):
            raise self.error(
                commas[0],
                f"the comma in {cells[commas[0].line]!r} may mark decimals or thousands; "
                "write the whole column with decimal points and no commas",
            )


def key(name: str) -> str:
    """A column's name without case, spacing, punctuation or a remark in brackets.

    >>> key("# Sentence_1"), key("Score (0-5)")
    ('sentence1', 'score')
    """
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"\([^()]*\)|[\W_]", "", name) or name.strip()


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number in any country's spelling."""
    return _NUMERAL.fullmatch(cell) is not None


def to_number(cell: str) -> float:
    """The value of a cell, or NaN."""
    try:
        return float(cell.translate(_MARKS)) if is_number(cell) else math.nan
    except ValueError:
        return math.nan


def show(cells: Sequence[str]) -> str:
    """Cells for a message, cut to fit a line."""
    shown = ", ".join(repr(cell if len(cell) <= 30 else cell[:29] + "…") for cell in cells[:8])
    return shown + (", …" if len(cells) > 8 else "")


def _fit(row: Row, names: Sequence[str]) -> tuple[int, bool]:
    return len(set(map(key, names)) & set(map(key, row.cells))), row.filled() > 1
