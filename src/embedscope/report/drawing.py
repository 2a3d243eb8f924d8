"""The look of every chart, and its three formats."""

import io
import re
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

from embedscope.report.blocks import Chart
from embedscope.report.wording import visible

# Okabe and Ito's colours, which stay apart under colour blindness. Markers differ as well.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
MARKERS = "osD^vPX"
GREY = "#666666"
CJK_FONTS = [
    *("Noto Sans CJK JP", "Noto Sans JP", "Source Han Sans", "IPAexGothic", "IPAGothic"),
    *("Hiragino Sans", "Yu Gothic", "Meiryo", "MS Gothic", "Arial Unicode MS"),
]
# In inches. Margins are fixed because a layout engine would draw everything twice more.
WIDTH, PLOT, LINE, AXIS = 4.2, 2.2, 0.175, 0.52
COLUMNS = 50


@cache
def _style() -> Any:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *[name for name in CJK_FONTS if name in installed][:1]],
        "font.size": 9,
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "lines.markersize": 4,
        "lines.linewidth": 1.3,
    }


def look(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def key(axes: Any, label: str, **style: Any) -> None:
    """A legend entry for a kind of line that comes in several colours."""
    axes.plot([], [], label=label, **{"color": GREY} | style)


def log_x(axes: Any) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
    axes.xaxis.set_minor_locator(NullLocator())


def some_ticks(labels: Sequence[Any], most: int = 13) -> tuple[range, Sequence[Any]]:
    step = -(-len(labels) // most)
    return range(0, len(labels), step), labels[::step]


def wrap(text: str, columns: int = COLUMNS) -> list[str]:
    """Break at spaces where there are any. A wide character takes two columns.

    >>> wrap("ab cd 日本語の", 6)
    ['ab cd', '日本語', 'の']
    """
    lines = [""]
    for word in visible(text).split(" "):
        if lines[-1] and _width(f"{lines[-1]} {word}") > columns:
            lines.append("")
        for character in " " * bool(lines[-1]) + word:
            if _width(lines[-1] + character) > columns:
                lines.append("")
            lines[-1] += character
    return lines


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _figure(chart: Chart) -> Figure:
    figure = Figure()
    axes = figure.add_axes((0.16, 0, 0.77, 1), projection="3d" if chart.solid else None)
    chart.draw(axes)
    # Matplotlib's own choice would drop a model whose name starts with an underscore.
    lines = [line for line in axes.lines if not str(line.get_label()).startswith("_child")]
    labels = ["\n".join(wrap(str(line.get_label()))) for line in lines]
    columns = 1 + all(_width(label) <= 22 for label in labels)
    rows = -(-sum(label.count("\n") + 1 for label in labels) // columns)
    title = wrap(chart.title)
    below, above = AXIS + LINE * rows + 0.05, LINE * len(title) + 0.17
    height = below + PLOT + above
    figure.set_size_inches(WIDTH, height)
    box = axes.get_position(original=True)
    axes.set_position((box.x0, below / height, box.width, PLOT / height))
    figure.text(0.02, 1 - 0.05 / height, "\n".join(title), va="top", fontsize=9.5)
    if lines:
        style = {"frameon": False, "fontsize": 8.5, "labelspacing": 0.35, "borderaxespad": 0.1}
        figure.legend(lines, labels, loc="lower center", ncols=columns, **style)
    return figure


def render_chart(chart: Chart, stem: str, folder: Path | None) -> str:
    """The chart as inline SVG. With a folder, it is also saved there as PDF and PNG."""
    with mpl.rc_context(_style() | {"svg.hashsalt": stem}), warnings.catch_warnings():
        # The page's text is drawn by the browser, which has fonts of its own.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, svg = _figure(chart), io.StringIO()
        figure.savefig(svg, format="svg")
        if folder:
            figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})
            figure.savefig(folder / f"{stem}.png", dpi=200, pil_kwargs={"compress_level": 3})
    # Group ids would repeat between charts, and a chart's style sheet would apply to the page.
    text = svg.getvalue()
    text = re.sub(r"(?s)<metadata>.*?</metadata>|<style.*?</style>", "", text[text.index("<svg") :])
    return re.sub(r'<g id="[^"]*"', "<g", text)
