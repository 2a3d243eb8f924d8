import os
import subprocess
import sys
import zipfile

import pytest
import yaml
from typer.testing import CliRunner

import embedscope as es
import runs
import tiny
from embedscope import launch, progress
from embedscope.cli import app

CONFIG = (
    "similarity:\n  models: [minilm]  # café\n  pairs: paper-five\n  delays: [1]\n  strides: [8]\n"
)


def test_init_writes_a_preset_and_overwrites_nothing(tmp_path):
    command = ["init", str(tmp_path), "--preset", "stsb"]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert yaml.safe_load((tmp_path / "config.yaml").read_text())["similarity"]["pairs"] == ["stsb"]
    assert (tmp_path / "profiles" / "slurm" / "config.yaml").is_file()
    (tmp_path / "config.yaml").write_text("mine")
    assert "exists" in CliRunner().invoke(app, command).output
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_explain_prints_the_distance_and_the_components():
    model, texts = str(tiny.shared("bert")), ["A dog runs.", "It rains."]
    diagrams = es.diagrams(es.delay_embed(es.embed(model, texts), 1, 1))
    options = ["--model", model, "--stride", "1"]
    said = CliRunner().invoke(app, ["explain", *texts, *options]).output
    assert f"{es.wasserstein(diagrams[:1], diagrams[1:])[0]:.6g}" in said
    said = CliRunner().invoke(app, ["explain", texts[0], *options]).output
    assert f"of {len(diagrams[0])} rows" in said
    assert "death_components" in said


def test_probe_needs_no_config_and_prints_the_table(tmp_path):
    runs.write_inputs(tmp_path)
    said = runs.embedscope(
        tmp_path, "probe", "word vectors.v1.txt", "--config", "surface={tasks: length}"
    )
    [row] = [
        line.split()
        for line in said.splitlines()
        if line.split()[:3] == ["subword", "length", "mse"]
    ]
    value, _, _, baseline, *_ = map(float, row[3:])
    assert value < baseline / 5
    assert (tmp_path / "results" / "quick" / "report.html").is_file()


def test_similarity_plans_a_file_of_pairs(tmp_path):
    runs.write_inputs(tmp_path)
    said = runs.embedscope(
        tmp_path, "similarity", "sentences.npy", "--pairs", "my {pairs}.csv", "-n"
    )
    assert "look_up_sentences" in said
    assert "fetch_data" not in said


def test_a_config_saved_on_windows_is_the_same_and_a_repeated_key_is_refused(tmp_path):
    (tmp_path / "config.yaml").write_bytes(CONFIG.replace("\n", "\r\n").encode("utf-8-sig"))
    assert runs.pending(tmp_path)["compare_diagrams"] == 1
    (tmp_path / "config.yaml").write_text(CONFIG + "  delays: [2]\n", "utf-8")
    said = runs.embedscope(tmp_path, "run", succeeds=False)
    assert "config.yaml, line 6: 'delays' is given twice" in said


@pytest.mark.parametrize(
    ("rest", "now", "said"),
    [
        (3, 120, "2.0 min, roughly 6 min left"),
        (3, 300, "5.0 min, roughly 3 min left"),
        (3, 600, "10.0 min"),
        (1000, 120, "2.0 min"),
    ],
    ids=["at its pace", "while a job runs", "overdue", "too early to tell"],
)
def test_time_left_follows_the_work_done(tmp_path, rest, now, said):
    (tmp_path / "done").touch()
    os.utime(tmp_path / "done", (120, 120))
    costs = {tmp_path / "done": 1, tmp_path / "large": rest}
    assert progress.describe(costs, 0, now) == f"Progress: 1 of 2 jobs in {said}"


@pytest.mark.xdist_group("wheel")
def test_the_wheel_runs_the_workflow_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, launch.ROOT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    project = tmp_path / "project"
    runs.write_inputs(project)
    config = runs.stored_vectors_config() | {"surface": None}
    config["similarity"]["methods"] = ["cosine"]
    runs.write_config(project, config)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path / "site"))
        said = runs.embedscope(project, "run")
        assert "Wrote" in runs.embedscope(tmp_path, "init", "--preset", "paper")
    assert str(tmp_path / "site" / "embedscope" / "bundle") in said
    assert "cosine" in (project / "results" / "report.html").read_text("utf-8")
