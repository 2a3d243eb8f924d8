import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser

import pytest

from embedscope.report.page import render

MODEL = "_日本語 $x^$ <s> & 100%"
TOKEN = '</script><img src="missing.png">\0{{ 7*7 }}'
CHROMIUM = shutil.which("chromium")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links, self.drawn = Counter(), [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags[tag] += 1
        self.links += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        (self.drawn if self.lasttag == "text" else self.texts).append(data)


@pytest.fixture(scope="module")
def hostile(plant, tmp_path_factory):
    """A folder with a report of every kind of chart."""
    folder = tmp_path_factory.mktemp("report")
    options = {"tasks": ["length", "substring", "character"], "layers": [1, -1]}
    results = plant([MODEL], ["null"], TOKEN, "../007", **options)
    (folder / "report.html").write_text(render(results, folder / "figures")[0], "utf-8")
    return folder


def test_users_text_stays_text(hostile):
    page = Page((hostile / "report.html").read_text("utf-8"))
    text = "".join(page.texts)
    assert not {"s", "script", "img"} & set(page.tags)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert text.count(TOKEN.replace("\0", r"\x00")) == 4
    assert "Similarity: null on ../007" in text
    assert f"{MODEL} gutenberg words" in page.drawn
    assert not re.search(r"\bnan\b|<NA>", text + " ".join(page.drawn), re.IGNORECASE)


def test_every_chart_and_main_table_is_saved(hostile):
    charts = Page((hostile / "report.html").read_text("utf-8")).tags["svg"]
    files = list((hostile / "figures").iterdir())
    assert Counter(file.suffix for file in files) == {".pdf": charts, ".png": charts, ".tex": 5}
    assert {file.stem.split("-")[0] for file in files} >= {
        *("position", "length", "substring", "character", "predicted", "methods", "grid"),
        *("permutations", "small", "stored", "clouds", "diagrams"),
    }


@pytest.mark.parametrize(
    ("study", "present", "absent"),
    [("probed", "Surface", "Similarity:"), ("compared", "Similarity:", "Surface")],
)
def test_a_study_that_is_off_has_no_section(plant, study, present, absent):
    page, lines = render(plant(**{study: ["m"]}))
    assert f"<h2>{present}" in page
    assert f"<h2>{absent}" not in page
    assert page.index(lines[0]) < page.index(f"<h2>{present}")


def test_the_report_loads_no_heavy_library():
    code = "import sys, embedscope.report.page; print({'torch', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


# Frames the report at a phone's width, and says what it asked for and whether it spills over.
WATCHER = """<!doctype html><link rel="icon" href="data:,"><iframe width="375"></iframe><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument.documentElement;
  const charts = page.querySelectorAll("svg").length;
  console.log(`charts ${charts > 0}, fits ${page.scrollWidth <= page.clientWidth}`);
};
frame.srcdoc = %s;
</script>"""
# Under this policy, any request is refused and reported on the console.
POLICY = """<head><meta http-equiv="Content-Security-Policy"
content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">"""


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
def test_a_browser_shows_it_without_errors_or_requests(hostile, tmp_path):
    report = (hostile / "report.html").read_text("utf-8").replace("<head>", POLICY)
    watcher = tmp_path / "watcher.html"
    watcher.write_text(WATCHER % json.dumps(report).replace("<", r"\u003c"))
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--enable-logging=stderr", "--dump-dom"]
    command = [CHROMIUM, *flags, watcher.as_uri()]
    log = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stderr
    assert re.findall(r':CONSOLE.*?\] "(.*)", source', log) == ["charts true, fits true"]


def test_a_run_with_no_defined_correlation_still_renders(plant):
    results = plant(compared=["m"])
    scores = results.tables["similarity"]
    scores[["spearman", "spearman_low", "spearman_high", "pearson", "p_value"]] = float("nan")
    scores[["selected", "note"]] = False, "undefined: the scores do not vary"
    for name in ("differences", "permutations", "small_samples"):
        results.tables[f"similarity_{name}"] = results.tables[f"similarity_{name}"][:0]
    html, [line] = render(results)
    assert line.endswith("Undefined: delay, sampled clouds, random projection and cosine.")
    assert Counter(Page(html).drawn)["undef."] == 2
    assert html.count("the scores do not vary") == 4
