import json
import re
import shutil
import sys

import pandas as pd
import pytest

from cluster import daemons, runs
from embedscope.launch import ROOT

TARGETS = ["surface", "similarity"]
NAMES = {"ACCOUNT": "lab", "CPU_PARTITION": "cpu", "GPU_PARTITION": "gpu"}
PROFILE = [
    *["--profile=profiles/slurm", "--retries=0", "--slurm-status-command=squeue"],
    *["--slurm-init-seconds-before-status-checks=1", "--seconds-between-status-checks=1"],
]
GPU_RULES = {"embed_words", "embed_sentences", "ask_model", "run_probe"}

# There is no GPU to run on, so each job's files are made empty and a job that does nothing is sent.
RECORDING_SBATCH = """\
#!{python}
import json, os, pathlib, re, sys

with open("calls.jsonl", "a") as calls:
    calls.write(json.dumps(" ".join(sys.argv)) + "\\n")
step = re.search(r"--target-jobs '(\\w+):step=(.*?)'", " ".join(sys.argv))
for name in pathlib.Path("summary.txt").read_text().split():
    if name.startswith(f"results/work/{{step[1]}}/{{step[2]}}/"):
        os.makedirs(os.path.dirname(name), exist_ok=True)
        pathlib.Path(name).touch()
job = sys.argv[sys.argv.index("--job-name") + 1]
os.execv("{sbatch}", ["sbatch", "--parsable", "-J", job, "-pcpu", "--mem=1", "--wrap=true"])
"""


@pytest.fixture(scope="module")
def slurm(tidy_on_sigterm):
    with daemons.slurm():
        yield


@pytest.fixture
def folder(slurm, tmp_path):
    """A working directory with the shipped profile, filled in."""
    profile = (ROOT / "profiles/slurm/config.yaml").read_text()
    (tmp_path / "profiles/slurm").mkdir(parents=True)
    filled = re.sub("|".join(NAMES), lambda found: NAMES[found[0]], profile)
    (tmp_path / "profiles/slurm/config.yaml").write_text(filled)
    yield tmp_path
    daemons.cancel_all()


def test_an_existing_config_is_left_alone(tmp_path):
    conf = tmp_path / "slurm.conf"
    conf.write_text("theirs")
    with pytest.raises(FileExistsError, match="will not replace"), daemons.claimed(conf, "ours"):
        pass
    assert conf.read_text() == "theirs"


def test_tables_equal_those_of_a_local_run(folder, inputs, tmp_path_factory):
    local = tmp_path_factory.mktemp("local")
    for place in (folder, local):
        runs.configure(place, inputs)
    # With the default `device: auto`, a GPU in the submitting host must not matter.
    path = runs.install(folder, "nvidia-smi", "#!/bin/sh\necho GPU 0")
    runs.snakemake(folder, *TARGETS, *PROFILE, **path)
    runs.snakemake(local, *TARGETS, "--cores=2")

    jobs = daemons.ask("squeue", "--states=all", "--noheader", "--format=%k %T %a %P").splitlines()
    assert {job.split(maxsplit=1)[1] for job in jobs} == {"COMPLETED lab cpu"}
    assert {"run_probe", "compute_diagrams"} <= set(re.findall(r"rule_(\w+?)_wild", str(jobs)))
    assert not [job for job in jobs if job.startswith("rule_fetch")]
    for study in TARGETS:
        assert len(pd.read_csv(local / f"results/tables/{study}.csv"))
    for table in local.glob("results/tables/*.csv"):
        assert (folder / table.relative_to(local)).read_text() == table.read_text()


def test_an_edit_after_submission_fails_the_job_and_says_why(folder, inputs):
    runs.configure(folder, inputs)
    daemons.ask("scontrol", "update", "partition=cpu", "state=down")  # jobs queue, but none starts
    try:
        with runs.started(folder, "similarity", *PROFILE) as process:
            runs.wait_until(lambda: daemons.queued() or process.poll() is not None, "a job")
            runs.configure(folder, inputs, seed=1)
            daemons.ask("scontrol", "update", "partition=cpu", "state=up")
            output = runs.finish(folder, process, succeeds=False)
    finally:
        daemons.ask("scontrol", "update", "partition=cpu", "state=up")
    assert "changed after the job was submitted" in output
    assert not list(folder.glob("results/**/*.parquet"))


def test_only_the_jobs_that_use_a_gpu_ask_for_one(folder, inputs, tmp_path_factory):
    import tiny

    talker = {"source": str(tiny.build("gpt2", tmp_path_factory.mktemp("gpt2")))}
    surface = {"tasks": ["length", "generation"], "probes": ["shared", "linear"]}
    # The model on the CPU has the same rules as the other, with `gpu` at 0.
    models = {"tiny": talker, "on-cpu": talker | {"device": "cpu"}}
    similarity = {"models": list(models), "methods": ["cosine"]}
    runs.configure(
        folder, inputs, device="cuda", models=models, surface=surface, similarity=similarity
    )
    (folder / "summary.txt").write_text(runs.snakemake(folder, *TARGETS, "--summary"))
    script = RECORDING_SBATCH.format(python=sys.executable, sbatch=shutil.which("sbatch"))
    path = runs.install(folder, "sbatch", script)
    until = ["--until", "score_probe", "correlate"]
    output = runs.snakemake(folder, *TARGETS, *PROFILE, *until, **path)
    # The limit of one job to a local GPU must not hold back a cluster.
    assert set(re.findall(r"local_gpu=(\d)", output)) == {"0"}

    asking = set()
    for call in map(json.loads, (folder / "calls.jsonl").read_text().splitlines()):
        options = call.partition("--wrap")[0]
        rule, step = re.search(r"--comment rule_(\w+?)_wildcards_(\S+)", options).groups()
        on_gpu = rule in GPU_RULES and not re.search("on-cpu|linear", step)
        assert re.findall(r"--(?:gpus|gres)\S*", options) == ["--gpus=1"] * on_gpu, options
        assert f" -A lab -p {'gpu' if on_gpu else 'cpu'} " in options
        asking.add((rule, on_gpu))
    assert {rule for rule, on_gpu in asking if on_gpu} == GPU_RULES
    assert {("embed_sentences", False), ("run_probe", False)} <= asking
