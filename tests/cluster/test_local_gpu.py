import re

import pytest

from cluster import runs

CONFIG = {"similarity": {"models": ["minilm"], "pairs": ["paper-five"], "methods": ["cosine"]}}


@pytest.mark.parametrize(
    ("device", "listed", "taken"),
    [("auto", "GPU 0", 1), ("auto", "No devices", 0), ("cpu", "GPU 0", 0), ("cuda", "", 1)],
)
def test_a_job_takes_the_gpu_only_if_it_will_use_it(tmp_path, device, listed, taken):
    runs.configure(tmp_path, CONFIG, device=device)
    path = runs.install(tmp_path, "nvidia-smi", f"#!/bin/sh\necho {listed}")
    arguments = ["similarity", "--dry-run", "--workflow-profile=none"]
    output = runs.snakemake(tmp_path, *arguments, CUDA_VISIBLE_DEVICES="0", **path)
    assert re.findall(r"local_gpu=(\d)", output) == [str(taken)]


def test_the_limit_of_one_survives_other_limits(tmp_path):
    runs.configure(tmp_path, CONFIG)
    arguments = ["prune", "--cores=2", "--workflow-profile=none", "--resources", "mem_mb=9000"]
    output = runs.snakemake(tmp_path, *arguments)
    assert re.search(r"Provided resources:.*local_gpu\D+1\b", output)
