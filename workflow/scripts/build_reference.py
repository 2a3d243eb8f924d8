import subprocess
import sys
import venv

from job import Job, run

from embedscope import store


@run
def main(job: Job) -> None:
    folder = job.output("installed").with_name("venv")
    venv.create(folder, clear=True, symlinks=True, with_pip=True)
    python = str(folder / "bin" / "python")
    install = [python, "-I", "-m", "pip", "install", "--only-binary=:all:", "--no-compile"]
    if subprocess.run([*install, *job.settings["pins"]]).returncode:
        raise ValueError(
            f"pip could not install the reference libraries for Python {sys.version.split()[0]}. "
            "They need a network, and Python 3.11 or 3.12 on x86_64; `--sdm conda` brings 3.11"
        )
    store.save_json(job.output("installed"), job.settings["pins"])
