"""Tables for a paper. They need booktabs, and XeLaTeX or LuaLaTeX for names outside Latin."""

import textwrap

from embedscope.report.blocks import Cell, Table
from embedscope.report.wording import visible

ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After the \\ that ends a row, these would be read as its options.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"−": "$-$", "†": r"\dag{}", "✓": r"$\surd$"}
)


def escape(text: str) -> str:
    return visible(text).translate(ESCAPES)


def _stack(lines: list[str], side: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _cell(cell: Cell, side: str) -> str:
    text = rf"\textbf{{{escape(cell.text + ' ✓')}}}" if cell.holds else escape(cell.text)
    return _stack([text, *(rf"{{\scriptsize {escape(note)}}}" for note in cell.notes)], side)


def to_latex(table: Table) -> str:
    sides = "l" * table.labels + "r" * (len(table.header) - table.labels)
    names = ([escape(line) for line in textwrap.wrap(name, 12)] for name in table.header)
    rows = [
        map(_stack, names, sides, strict=True),
        *(map(_cell, row, sides, strict=True) for row in table.cells),
    ]
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    comments = [f"% {visible(text)}" for text in (table.title, table.note) if text]
    lines = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule", *body]
    return "\n".join([*comments, *lines, r"\bottomrule", r"\end{tabular}", ""])
