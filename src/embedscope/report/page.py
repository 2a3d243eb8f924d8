"""The report as one HTML file, which needs no script and no network."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from embedscope.report.blocks import Chart
from embedscope.report.caveats import caveats
from embedscope.report.drawing import render_chart
from embedscope.report.findings import findings
from embedscope.report.latex import to_latex
from embedscope.report.outline import sections
from embedscope.report.tables import Results
from embedscope.report.wording import visible


def file_stem(name: str, taken: set[str]) -> str:
    """A name that is safe and new, also where file names ignore case.

    >>> taken = set()
    >>> file_stem("../A b", taken), file_stem("a/b", taken)
    ('a-b', 'a-b-2')
    """
    stem = base = (
        re.sub(r"\W+", "-", name.lower()).encode()[:150].decode(errors="ignore").strip("-")
    )
    copies = 1
    while stem in taken:
        copies += 1
        stem = f"{base}-{copies}"
    taken.add(stem)
    return stem


def _shown(value: Any) -> Any:
    return visible(value) if type(value) is str else value


def render(results: Results, figures: Path | None = None) -> tuple[str, list[str]]:
    """The page, and its opening lines. Charts and main tables are saved into `figures`."""
    outline, found, warned = sections(results), findings(results), caveats(results)
    taken: set[str] = set()
    if figures:
        figures.mkdir(parents=True, exist_ok=True)
        for table in (t for section in outline for part in section.parts for t in part.tables):
            if table.name and table.rows:
                path = figures / f"{file_stem(table.name, taken)}.tex"
                path.write_text(to_latex(table), "utf-8")

    def svg(chart: Chart) -> Markup:
        return Markup(render_chart(chart, file_stem(chart.name, taken), figures))

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    template = environment.get_template("page.html")
    page = template.render(findings=found, caveats=warned, sections=outline, svg=svg)
    return page, [*found, *(f"Note: {caveat}" for caveat in warned)]
