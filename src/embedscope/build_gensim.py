"""`python -m embedscope.build_gensim` compiles gensim and installs it beside embedscope.

PyPI has no gensim wheel for Python 3.14, and pip cannot build the source release: its generated C
is too old. Without those files, gensim's own build generates them anew.
"""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = "4.4.0"
# The release lacks the Cython source of the Levenshtein index, so that is left out.
DROPPED_LINES = {"setup.py": "fastss", "gensim/similarities/__init__.py": "levenshtein"}


def require_gensim(purpose: str) -> Path:
    """gensim's folder, found without importing it, which takes a second."""
    spec = find_spec("gensim")
    if spec is None or spec.origin is None:
        raise ValueError(f"{purpose} needs gensim; install it with `python -m {__name__}`")
    return Path(spec.origin).parent


def _pip(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        _pip("download", "--no-deps", "--no-binary=gensim", "--dest", folder, f"gensim=={VERSION}")
        source = Path(folder, f"gensim-{VERSION}")
        shutil.unpack_archive(f"{source}.tar.gz", folder)
        for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
            generated.unlink()
        for name, word in DROPPED_LINES.items():
            lines = (source / name).read_text("utf-8").splitlines(keepends=True)
            (source / name).write_text("".join(own for own in lines if word not in own), "utf-8")
        _pip("install", source)


if __name__ == "__main__":
    main()
