"""What a report is made of. All text is plain, and is escaped by the format that writes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Cell:
    """A value with small lines under it. `holds` is whether it beats what it is set against."""

    text: str
    notes: Sequence[str] = ()
    holds: bool = False


@dataclass(frozen=True)
class Table:
    """The first `labels` columns are words. A table with a `name` is also saved as LaTeX."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    note: str = ""
    labels: int = 1
    name: str = ""
    folded: bool = False

    @property
    def cells(self) -> list[list[Cell]]:
        return [[c if isinstance(c, Cell) else Cell(c) for c in row] for row in self.rows]


@dataclass(frozen=True)
class Chart:
    """One panel, so that charts can flow at any width. `draw` is given its axes."""

    name: str
    title: str
    draw: Callable[[Any], None]
    solid: bool = False


@dataclass(frozen=True)
class Part:
    title: str
    text: Sequence[str] = ()
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    code: str = ""

    def __bool__(self) -> bool:
        return bool(self.charts or self.code or any(table.rows for table in self.tables))


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    parts: Sequence[Part] = field(default_factory=list)
    folded: bool = False
