"""Short names for the content of code and of users' files."""

import hashlib
import json
import re
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# Larger files are known by size, modification time and change time, which no copy preserves.
LARGEST_HASHED = 32 * 2**20

IMPORT = re.compile(r"^\s*(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
# The libraries whose version can change a result, by the name that they are imported under.
LIBRARIES = {
    **{name: name for name in ("gensim", "gudhi", "nltk", "numba", "numpy", "scipy", "torch")},
    **{name: name for name in ("matplotlib", "pandas", "tokenizers", "transformers", "wordfreq")},
    "ot": "pot",
    "sentence_transformers": "sentence-transformers",
    "sklearn": "scikit-learn",
}


def as_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True)


def digest(value: Any) -> str:
    return hashlib.sha256(as_json(value).encode()).hexdigest()[:12]


@cache
def version(distribution: str) -> str:
    """Without a build label such as +cpu."""
    try:
        return metadata.version(distribution).partition("+")[0]
    except metadata.PackageNotFoundError:
        return "not installed"


@cache
def _read(path: Path) -> tuple[str, frozenset[str]]:
    """A file's digest, and every dotted name that it may import."""
    text = path.read_text("utf-8")
    names = set()
    for module, members, plain in IMPORT.findall(text):
        names |= {module or plain, *(f"{module}.{name}" for name in re.findall(r"\w+", members))}
    return digest(text), frozenset(names)


@cache
def code(script: Path) -> str:
    """A digest of a script, the modules that it reaches, their templates and their libraries.

    The config package is left out: whatever it decides reaches a job as a setting.
    """
    waiting, files, libraries = [script], {script}, set()
    while waiting:
        path = waiting.pop()
        for name in _read(path)[1] if path.suffix == ".py" else ():
            top, *rest = name.split(".")
            module = (PACKAGE if top == "embedscope" else script.parent).joinpath(*rest or [top])
            if top in LIBRARIES:
                libraries |= {LIBRARIES[top], *["tokenizers"] * (top == "transformers")}
            elif rest[:1] != ["config"] and (top == "embedscope" or not rest):
                found = {file for file in module.parent.glob(f"{module.name}.*") if file.is_file()}
                waiting += found - files
                files |= found
    return digest([sorted(_read(file)[0] for file in files), sorted(map(version, libraries))])


def identify(path: Path) -> str:
    status = path.stat()
    if status.st_size > LARGEST_HASHED:
        return f"{status.st_size} bytes, times {status.st_mtime_ns} and {status.st_ctime_ns}"
    return "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def check_unchanged(files: Mapping[str, str]) -> None:
    for name, identity in files.items():
        if identify(Path(name)) != identity:
            raise ValueError(f"{name} changed after the run began; start the run again")
