# What differs between one machine and a cluster. Include it after every rule with a `gpu` resource.

import functools
import os
import re
import subprocess

from snakemake.settings.enums import Quietness


@functools.cache
def host_has_gpu():
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or not shutil.which("nvidia-smi"):
        return False
    return subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout.startswith(b"GPU")


def local_gpus(wildcards):
    """Apart from `gpu`, because a limit on that would also hold for a whole cluster."""
    device = plan.steps[wildcards.step].cost.device
    return int(workflow.local_exec and (host_has_gpu() if device == "auto" else device != "cpu"))


def partition(for_cpu, for_gpu):
    """A profile's own expressions cannot see a job's other resources."""

    def chosen(wildcards, **context):
        return (for_gpu if gpus(wildcards) else for_cpu).evaluate(wildcards, **context).value

    return chosen


def show_cluster_errors():
    """`quiet: rules` would also hide why SLURM refused or killed a job."""
    if not workflow.local_exec and workflow.output_settings.quiet:
        workflow.output_settings.quiet.discard(Quietness.RULES)


def say_stale_jobs():
    """A job that no longer fits the config stops on its node before it opens its own log."""
    said = r"(?:is not part of this run|Error in the config): (.*)"
    causes = set()
    for log in Path(".snakemake", "slurm_logs").glob("**/*.log"):
        if log.stat().st_mtime >= STARTED:
            causes.update(re.findall(said, log.read_text("utf-8", "replace")))
    for cause in sorted(causes):
        print(f"\nError on a node: {cause}", file=sys.stderr)


# Here and not in a profile, whose limits any `--resources` would replace.
workflow.global_resources.setdefault("local_gpu", 1)

for asked in (each.resources for each in workflow.rules if "gpu" in each.resources):
    asked["local_gpu"] = local_gpus
    if "gpu_partition" in asked:
        asked["slurm_partition"] = partition(asked.get("slurm_partition"), asked["gpu_partition"])
