import os
import subprocess
import sys
from pathlib import Path

from job import Job, run

from embedscope import store

# giotto-tda has no build for a later one.
PYTHONS = "python3.11", "python3.12"


def create_venv(folder: Path) -> None:
    """With the first of them that starts: a version manager's stub may not."""
    for python in (Path(place, name) for place in os.get_exec_path() for name in PYTHONS):
        command = [str(python), "-I", "-m", "venv", "--clear", "--without-pip", str(folder)]
        if os.access(python, os.X_OK) and not subprocess.run(command).returncode:
            return
    raise ValueError(
        f"giotto-tda needs {' or '.join(PYTHONS)} on the PATH; `--sdm conda` brings its own"
    )


@run
def main(job: Job) -> None:
    folder = job.output("installed").with_name("venv")
    create_venv(folder)
    pip = [sys.executable, "-I", "-m", "pip", "--python", str(folder)]
    install = [*pip, "install", "--only-binary=:all:", "--no-compile", *job.settings["pins"]]
    if subprocess.run(install).returncode:
        raise ValueError("pip could not install the reference libraries: they need PyPI and x86_64")
    store.save_json(job.output("installed"), job.settings["pins"])
