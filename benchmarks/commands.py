"""How long the commands take before any job starts."""

import subprocess
import sys
import tempfile
import time

from embedscope.launch import ROOT

COMMANDS = {
    "`embedscope --help`": ["--help"],
    "Dry run of the default config": ["run", "--dry-run"],
    "Dry run of the paper preset": ["run", "--dry-run", f"--configfile={ROOT}/configs/paper.yaml"],
}


def run():
    for name, arguments in COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            command = [sys.executable, "-m", "embedscope", *arguments]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            print(f"| {name} | | | {time.perf_counter() - started:.2f} s | | |", flush=True)
