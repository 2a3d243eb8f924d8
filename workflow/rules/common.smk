# How rules read the plan. The wildcard `step` names one job of it; see docs/architecture.md.

import shutil
import sys
import time
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

from embedscope.config.crosscheck_steps import plan_crosscheck
from embedscope.config.plan import make_plan
from embedscope.config.repeats import refuse_repeated_keys
from embedscope.launch import mark_running
from embedscope.progress import watch

ENVIRONMENT = str(Path(workflow.basedir, "envs", "embedscope.yaml"))
REFERENCE = str(Path(workflow.basedir, "envs", "reference.yaml"))
STARTED = time.time()

try:
    for path in workflow.configfiles:
        if Path(path).suffix != ".json":
            refuse_repeated_keys(path)
    plan = make_plan(config, Path(workflow.basedir, "workflow", "scripts"))
except (ValueError, OSError) as error:
    sys.exit(f"Error in the config: {error}")

with_conda = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
crosscheck = plan_crosscheck(plan, Path(REFERENCE), with_conda)


wildcard_constraints:
    step=r".+\.[0-9a-f]{12}",


def settings(wildcards):
    return plan.steps[wildcards.step].settings


def _files(steps, outputs):
    patterns = {output.rule.name: str(output) for output in outputs}
    return [
        patterns[step.rule].replace("{step}", step.name) for step in steps if step.rule in patterns
    ]


def upstream(*outputs, of=None):
    """An input function: these outputs of the steps that this job's step needs, in their order."""

    def files(wildcards):
        if of is plan.surface and plan.waiting:
            sys.exit(f"Error in the config: {plan.waiting[0]}")
        return _files((of or plan.steps[wildcards.step]).needs, outputs)

    return files


def checked(*outputs):
    """As `upstream`, for the cross-check."""

    def files(wildcards):
        if crosscheck.refusal:
            sys.exit(f"Error in the cross-check: {crosscheck.refusal}")
        return _files(crosscheck.step.needs, outputs)

    return files


def every(*outputs):
    return _files(plan.steps.by_name.values(), outputs)


def stamp(step):
    """An output that exists only while a fixed file in results/ belongs to the present config."""
    return f"<results>/work/{step.rule}/current/{step.digest}"


def memory(wildcards, attempt):
    return plan.steps[wildcards.step].cost.mem_mb * attempt


def minutes(wildcards, attempt):
    return plan.steps[wildcards.step].cost.minutes * attempt


def cores(wildcards):
    return plan.steps[wildcards.step].cost.threads


def gpus(wildcards):
    return int(plan.steps[wildcards.step].cost.device.startswith("cuda"))


def say_findings():
    findings = plan.steps.work / plan.report.rule / "findings.txt"
    if findings.exists() and (findings.parent / "current" / plan.report.digest).exists():
        print(f"\n{findings.read_text('utf-8')}\nReport: {plan.steps.work.parent / 'report.html'}")


def say_failures():
    """Show each cause once, last of all, where it is seen."""
    causes = {}
    for note in plan.steps.work.glob("**/failure.txt"):
        if note.stat().st_mtime >= STARTED:
            causes.setdefault(note.read_text("utf-8"), note.with_name("log.txt"))
    for cause, log in causes.items():
        print(f"\nError: {cause}\n(log: {log})", file=sys.stderr)


def begin():
    # A dry run needs no corpus, but a real one should not find it missing hours later.
    if plan.steps.absent:
        sys.exit(f"Error in the config: {plan.steps.absent[0]}")
    mark_running(Path.cwd())
    names = (job.wildcards_dict.get("step") for job in workflow.dag.needrun_jobs())
    steps = [plan.steps[name] for name in names if name]
    watch({plan.steps.folder(step) / "step.json": 5 + step.cost.seconds for step in steps}, STARTED)


def prune(log):
    unused = plan.steps.unused()
    for folder in unused:
        shutil.rmtree(folder)
    Path(log).write_text("".join(f"{folder}\n" for folder in unused), "utf-8")
    print(f"Deleted {len(unused)} folders, listed in {log}")
