"""Real runs on stored vectors: after edits, kills and failures, the tables are a clean run's."""

import os
import random
import shutil
import signal
import subprocess
import time

import psutil
import pytest

import runs

pytestmark = pytest.mark.xdist_group("faults")
STUDIES = ["surface", "similarity"]


def new_project(folder):
    runs.write_inputs(folder, width=1536)
    runs.write_config(folder, runs.stored_vectors_config())
    return folder


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = new_project(tmp_path_factory.mktemp("clean"))
    runs.embedscope(folder, "run", "--cores", "1", *STUDIES)
    return folder


@pytest.fixture
def project(clean, tmp_path):
    return shutil.copytree(clean, tmp_path / "project")


def test_planted_answers_come_out(clean):
    accuracy = runs.table(clean, "surface").iloc[0]
    assert (accuracy["model"], accuracy["task"], accuracy["n"]) == ("null", "initial", 308)
    assert accuracy["low"] > 0.9 > 0.4 > accuracy["control"]
    chosen = runs.table(clean, "similarity").query("selected and split == 'test'")
    assert chosen["model"].tolist() == ["文 1.0"] * 2
    assert (chosen["spearman_high"] < -0.3).all()
    assert runs.table(clean, "similarity_counts")["dimensions"].item() == 1536
    assert (runs.table(clean, "similarity_permutations")["spearman"] < -0.3).all()


def test_edits_there_and_back_need_no_metadata(clean, project):
    config = runs.stored_vectors_config()
    config["surface"]["models"], config["similarity"]["methods"] = [], ["cosine"]
    runs.write_config(project, config)
    runs.embedscope(project, "run", *STUDIES)
    assert runs.table(project, "surface").empty
    assert set(runs.table(project, "similarity")["method"]) == {"cosine"}

    shutil.rmtree(project / ".snakemake")
    runs.write_config(project, runs.stored_vectors_config())
    assert set(runs.pending(project, *STUDIES)) == {*STUDIES, *(f"tabulate_{s}" for s in STUDIES)}
    runs.embedscope(project, "run", *STUDIES)
    assert runs.tables(project) == runs.tables(clean)


def test_scripts_newer_than_the_results_rerun_nothing(project):
    """As after a reinstall, or a checkout of another branch and back."""
    for path in project.rglob("*"):
        earlier = path.stat().st_mtime_ns - 10**18
        os.utime(path, ns=(earlier, earlier))
    assert runs.pending(project, *STUDIES) == {}


def test_pruning_keeps_what_the_config_uses(project):
    runs.write_config(project, runs.stored_vectors_config() | {"surface": {"models": []}})
    runs.embedscope(project, "run", "prune")
    assert not list(project.glob("results/work/run_probe/**/*.parquet"))
    assert runs.pending(project, "similarity") == {}


def finished(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("results/work/**/step.json")}


def kill_with_children(process):
    own = psutil.Process(process.pid)
    os.killpg(process.pid, signal.SIGSTOP)
    for member in [*own.children(recursive=True), own]:
        member.kill()
    process.wait()


def test_a_run_killed_again_and_again_resumes(clean, tmp_path):
    folder, rng = new_project(tmp_path), random.Random(0)
    early = {}
    for jobs in (3, 7, 11):
        command = [*runs.COMMAND, "resume", "--cores", "2", *STUDIES]
        process = subprocess.Popen(command, cwd=folder, start_new_session=True)
        while len(finished(folder)) < jobs:
            assert process.poll() is None
            time.sleep(0.02)
        time.sleep(rng.uniform(0, 0.3))
        os.killpg(process.pid, signal.SIGSTOP)
        if not early:
            assert "still going on" in runs.embedscope(folder, "resume", succeeds=False)
        kill_with_children(process)
        early = finished(folder)
    runs.embedscope(folder, "resume", "--cores", "2", *STUDIES)
    assert runs.tables(folder) == runs.tables(clean)
    # Only the jobs that ended as the kill came may be done again.
    assert len(early.items() - finished(folder).items()) <= 3


def test_a_failing_job_says_why_and_the_rest_is_kept(clean, project):
    pairs = project / "my {pairs}.csv"
    content = pairs.read_text()
    pairs.write_text(content + "text 1,text 2,high\n")
    last_lines = runs.embedscope(project, "run", *STUDIES, succeeds=False)[-700:]
    assert "my {pairs}.csv, line 46: the score 'high' is not a number" in last_lines
    pairs.write_text(content)
    runs.embedscope(project, "run", *STUDIES)
    assert runs.tables(project) == runs.tables(clean)


def test_a_job_killed_from_outside_is_reported(project):
    config = runs.stored_vectors_config()
    config["surface"] |= {"probes": ["shared"], "epochs": 10**6, "run_folds": 1}
    runs.write_config(project, config)
    command = [*runs.COMMAND, "run", "surface"]
    with subprocess.Popen(command, cwd=project, stderr=subprocess.PIPE, text=True) as process:
        while not list(project.glob("results/work/run_probe/**/failure.txt")):
            assert process.poll() is None
            time.sleep(0.05)
        psutil.Process(process.pid).children(recursive=True)[-1].kill()
        assert "killed for lack of memory or time" in process.communicate()[1]


def test_a_wrong_config_gets_a_line_and_no_traceback(tmp_path):
    runs.write_config(tmp_path, {"similarity": {"modles": ["minilm"]}})
    said = runs.embedscope(tmp_path, "run", succeeds=False)
    assert "similarity: the key 'modles' is unknown; did you mean 'models'?" in said
    assert "Traceback" not in said
    assert not (tmp_path / "results").exists()
