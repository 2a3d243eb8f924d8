"""A small config, and ways to run the workflow on it."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import yaml

from embedscope.launch import ROOT

PATIENCE = 1200


def write_inputs(folder):
    import planted
    import tiny

    words = planted.words(60)
    (folder / "words.txt").write_text("\n".join(words))
    pairs = (f"{a} {b},{a} {c},{len(b)}" for a, b, c in zip(*[iter(words)] * 3, strict=True))
    (folder / "pairs.csv").write_text("\n".join(["text1,text2,score", *pairs]))
    return {
        "models": {"tiny": {"source": str(tiny.build("bert", folder / "bert"))}},
        "word_lists": {"words": {"path": str(folder / "words.txt")}},
        "pair_sets": {"pairs": {"path": str(folder / "pairs.csv")}},
        "surface": {
            **{"models": ["tiny"], "units": ["word"], "words": ["words"], "tasks": ["length"]},
            **{"folds": 2, "width": 16, "epochs": 2},
        },
        "similarity": {
            **{"models": ["tiny"], "pairs": ["pairs"], "methods": ["delay", "cosine"]},
            **{"delays": [1], "strides": [1, 2], "permutations": 0},
        },
    }


def configure(folder, config, **changes):
    """Write config.yaml. A mapping among the changes updates that section."""
    merged = config | {
        key: config.get(key, {}) | value if isinstance(value, dict) else value
        for key, value in changes.items()
    }
    (folder / "config.yaml").write_text(yaml.safe_dump(merged))


def install(folder, name, script):
    """A stand-in for a program, and the environment in which it is found first."""
    (folder / "bin").mkdir(exist_ok=True)
    (folder / "bin" / name).write_text(script)
    (folder / "bin" / name).chmod(0o755)
    return {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


@contextlib.contextmanager
def started(folder, *arguments, under=(), **environment):
    """Snakemake in the background, printing to output.txt. Nothing of it outlives the block."""
    command = [*under, sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", *arguments]
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | environment,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def finish(folder, process, succeeds=True):
    status = process.wait(PATIENCE)
    output = (folder / "output.txt").read_text()
    assert (status == 0) == succeeds, output
    return output


def snakemake(folder, *arguments, succeeds=True, **options):
    with started(folder, *arguments, **options) as process:
        return finish(folder, process, succeeds)


def wait_until(condition, what, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.2)
