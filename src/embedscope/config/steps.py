"""Jobs named by what goes into them.

A step's name ends in a digest of its settings, its code and the steps that it needs. Whatever
could change a result therefore changes its folder, and a folder that exists is never stale.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embedscope.config import fingerprints
from embedscope.config.catalogue import Download


@dataclass(frozen=True)
class Cost:
    """A generous estimate for one slow core, to ask a cluster for."""

    megabytes: float = 0
    seconds: float = 0
    device: str = "cpu"
    threads: int = 1

    @property
    def mem_mb(self) -> int:
        return 1000 + math.ceil(self.megabytes)

    @property
    def minutes(self) -> int:
        return 5 + math.ceil(self.seconds / 60)


@dataclass(frozen=True, eq=False)
class Step:
    rule: str
    name: str
    digest: str
    settings: str
    needs: tuple[Step, ...]
    cost: Cost


@dataclass
class Steps:
    """Each rule has a script of its own name in `scripts`, and a folder of that name in `work`."""

    scripts: Path
    work: Path
    by_name: dict[str, Step] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    absent: list[str] = field(default_factory=list)

    def identify(self, key: str, places: Iterable[str | Path]) -> dict[str, str]:
        """The identity of each of the user's files that the config names under `key`."""
        paths = [str(path) for place in places for path in _files_of(key, Path(place))]
        for path in set(paths) - set(self.files):
            self.files[path] = fingerprints.identify(Path(path))
        return {path: self.files[path] for path in paths}

    def download(self, labels: Iterable[object], file: Download) -> Step:
        self.files[file.url] = f"sha256:{file.sha256}"
        return self.add("fetch_data", labels, {"url": file.url, "sha256": file.sha256})

    def add(
        self,
        rule: str,
        labels: Iterable[object],
        settings: Mapping[str, Any],
        needs: Iterable[Step] = (),
        cost: Cost | None = None,
    ) -> Step:
        needs = tuple(needs)
        code = fingerprints.code(self.scripts / f"{rule}.py")
        digest = fingerprints.digest([rule, code, settings, [need.digest for need in needs]])
        # No commas: a cluster job is told its wildcards in a comma-separated list.
        parts = [re.sub(r"[^\w=-]", "_", str(label))[:48] for label in labels if label is not None]
        name = f"{'/'.join(parts)}.{digest}"
        step = Step(rule, name, digest, fingerprints.as_json(settings), needs, cost or Cost())
        return self.by_name.setdefault(name, step)

    def __getitem__(self, name: str) -> Step:
        if name not in self.by_name:
            raise ValueError(
                f"{name} is not part of this run: the config, an input file or the code changed "
                "after the job was submitted. Start the run again"
            )
        return self.by_name[name]

    def folder(self, step: Step) -> Path:
        return self.work / step.rule / step.name

    def unused(self) -> list[Path]:
        """The folders of steps that the present config does not ask for."""
        used = {self.folder(step) for step in self.by_name.values()}
        found = self.work.glob("**/*." + "[0-9a-f]" * 12)
        return sorted(folder for folder in found if folder.is_dir() and folder not in used)


def _files_of(key: str, path: Path) -> list[Path]:
    """A folder stands for the files that a model can be read from."""
    if not path.exists():
        raise ValueError(f"{key}: {path} does not exist; relative paths start from {Path.cwd()}")
    if not path.is_dir():
        return [path]
    return [file for file in (*path.glob("[!.]*"), *path.glob("[0-9]_*/*")) if file.is_file()]
