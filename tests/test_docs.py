"""The manual's examples run, its links lead somewhere, and its reference is current."""

import re

import pytest
import yaml

from embedscope.columns import SIMILARITY, SURFACE
from embedscope.config.reference import reference
from embedscope.config.section import validate
from embedscope.config.settings import Settings
from embedscope.launch import ROOT

PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}


def blocks(language):
    return [
        pytest.param(block, id=path.name)
        for path, text in PAGES.items()
        for block in re.findall(rf"(?s)```{language}\n(.*?)```", text)
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ratings.csv").write_text("german,english,mean vote\nHund,dog,5\nHund,cat,2\n")
    (tmp_path / "pairs.csv").write_text("a,b,1\nc,d,2\n")
    (tmp_path / "counts.tsv").write_text("lemma\tcount\nbe\t2\nhave\t1\n")
    exec(code, {})


@pytest.mark.parametrize("text", blocks("yaml"))
def test_config_examples_are_valid(text):
    assert validate(Settings, {"similarity": {}} | yaml.safe_load(text))


def test_links_lead_to_files():
    links = [
        path.parent / target
        for path, text in PAGES.items()
        for target in re.findall(r"\]\((?!http)([^)#]+)", text)
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_config_reference_is_current():
    assert PAGES[ROOT / "docs" / "config.md"] == reference(), "run `make format`"


def test_every_column_is_described():
    described = set(re.findall(r"\w+", PAGES[ROOT / "docs" / "outputs.md"]))
    assert {
        name for table in [*SURFACE.values(), *SIMILARITY.values()] for name in table
    } <= described
