"""Whole commands on two cores, each in an empty folder, with the models already downloaded."""

import subprocess
import sys
import tempfile
from functools import partial

from harness import heading, measure, row

from embedscope.launch import ROOT

STSB = ["run", f"--configfile={ROOT}/configs/stsb.yaml"]
GRID = [*STSB, "--config", "similarity={methods: [delay], splits: [dev], permutations: 0}"]
EMBED = "--until=join_shards"

# The arguments to time, and those of a command that comes first and is not timed.
COMMANDS = {
    "`embedscope --help`": (["--help"], None),
    "Dry run of the paper preset": (["run", "-n", f"--configfile={ROOT}/configs/paper.yaml"], None),
    "The default config": (["run", "-c2"], None),
    "`configs/stsb.yaml`": ([*STSB, "-c2"], None),
    "The delay grid on STS-B dev, one core": ([*GRID, "-c1", "--until=compare_diagrams"], GRID),
    "The same, two cores": ([*GRID, "-c2", "--until=compare_diagrams"], GRID),
}


def embedscope(folder, arguments):
    command = [sys.executable, "-m", "embedscope", *arguments]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def time_command(name, folder, arguments):
    _, seconds, megabytes = measure(partial, embedscope, folder, arguments)
    row(name, f"{seconds:.1f} s", f"{megabytes:.0f} MB")


def run():
    heading("Command", "Time", "Largest process")
    for name, (arguments, before) in COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            if before:
                embedscope(folder, [*before, EMBED])
            time_command(name, folder, arguments)
            if name == "The default config":
                time_command("The same again, with nothing to do", folder, arguments)
