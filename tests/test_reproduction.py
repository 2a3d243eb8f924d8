"""The reproduction's configs can be planned, and its script copies the right figures."""

import runpy

import pandas as pd
import pytest
import yaml
from snakemake.utils import update_config

from embedscope.columns import SURFACE
from embedscope.config.plan import make_plan
from embedscope.launch import ROOT

fill = runpy.run_path(ROOT / "reproduction" / "tables.py")["fill"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("reproduction/*.yaml")), ids=lambda p: p.stem)
def test_each_config_plans_jobs_over_the_preset_that_it_names(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, config = path.read_text("utf-8"), {}
    for preset in ROOT.glob("configs/*.yaml"):
        if f"Over configs/{preset.name}" in text:
            config = yaml.safe_load(preset.read_text("utf-8"))
    update_config(config, yaml.safe_load(text))
    plan = make_plan(config, ROOT / "workflow" / "scripts")
    assert {"run_probe", "correlate"} & {step.rule for step in plan.steps.by_name.values()}


def plant(folder, value):
    labels = {"model": "canine", "unit": "word", "task": "character", "metric": "accuracy"}
    numbers = {"low": value - 0.01, "high": value + 0.01, "baseline": 0.1, "control": value / 2}
    rows = [
        labels | numbers | {"direction": "backward", "value": value},
        labels | numbers | {"direction": "backward", "position": -1, "value": 0.99},
        labels | numbers | {"direction": "forward", "value": 0.01},
    ]
    folder.mkdir()
    table = pd.DataFrame(rows, columns=SURFACE["scores"])
    table.to_csv(folder / "surface.csv", index=False)


def test_a_table_is_rewritten_from_its_runs_and_left_without_them(tmp_path):
    plant(tmp_path / "paper-probes", 0.4)
    plant(tmp_path / "shared-probes", 0.6)
    kept = "Text.\n<!-- stsb -->\nkept\n<!-- end -->\n"
    page = fill(kept + "<!-- character backward accuracy -->\nstale\n<!-- end -->", tmp_path)
    assert page.startswith(kept)
    assert page.splitlines()[-2] == (
        "| canine | word | 77.27 | 40.00 [39.00, 41.00] | 60.00 [59.00, 61.00] "
        "| 10.00 / 10.00 | 20.00 / 30.00 |"
    )
    assert "stale" not in page


def test_the_page_shows_the_kept_scores():
    page = (ROOT / "docs" / "results.md").read_text("utf-8")
    assert fill(page, ROOT / "reproduction" / "scores") == page, "run reproduction/tables.py"
