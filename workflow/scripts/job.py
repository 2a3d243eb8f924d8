"""What every script needs of Snakemake: its files, its settings, its log and a clear failure."""

import json
import os
import shutil
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A job in a conda environment gets the package from beside the workflow, so that both are always
# of one version. From a wheel, Snakemake has already put its own site-packages on the path.
sys.path.append(str(Path(__file__).parents[2] / "src"))

from embedscope import store
from embedscope.config.fingerprints import check_unchanged


class Job:
    def __init__(self, snakemake: Any) -> None:
        self._snakemake = snakemake
        self.settings: dict[str, Any] = json.loads(snakemake.params.settings)
        self.log = Path(snakemake.log[0])

    def inputs(self, name: str) -> list[Path]:
        return [Path(path) for path in self._snakemake.input[name]]

    def input(self, name: str) -> Path:
        [path] = self.inputs(name)
        return path

    def output(self, name: str) -> Path:
        return Path(self._snakemake.output[name])

    @property
    def stamp(self) -> Path | None:
        return self.output("stamp") if self._snakemake.output.get("stamp") else None

    def shard[T](self, texts: list[T]) -> list[T]:
        index, count = self.settings["shard"]
        return texts[len(texts) * index // count : len(texts) * (index + 1) // count]


def run(main: Callable[[Job], None]) -> None:
    """Run a script's one function, with all that it prints going to its log."""
    job, started = Job(sys.modules["__main__"].snakemake), time.time()
    with job.log.open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    # Written beforehand, because a job that is killed cannot write it.
    failure = job.log.with_name("failure.txt")
    failure.write_text("a job was interrupted, or killed for lack of memory or time", "utf-8")
    try:
        if job.stamp:
            shutil.rmtree(job.stamp.parent)
            job.stamp.parent.mkdir()
        main(job)
        check_unchanged(job.settings.get("files", {}))
        record = {"settings": job.settings, "seconds": round(time.time() - started, 2)}
        store.save_json(job.log.with_name("step.json"), record)
        if job.stamp:
            job.stamp.touch()
        failure.unlink()
    except Exception as error:
        traceback.print_exc()
        expected = isinstance(error, ValueError | OSError)
        # Over the old note, in space that a full disk has already given.
        with failure.open("r+", encoding="utf-8") as note:
            note.write(str(error) if expected else repr(error))
            note.truncate()
        sys.exit(1)
