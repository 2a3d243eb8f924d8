"""Start the workflow, from a checkout or from an installed wheel."""

import contextlib
import fcntl
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

_BUNDLE = Path(__file__).with_name("bundle")
ROOT = _BUNDLE if _BUNDLE.is_dir() else Path(__file__).parents[2]

_SETS_CORES = re.compile(r"-[cj]\d*$|--(cores|jobs|profile|executor)(=|$)")


def snakemake(arguments: Sequence[str]) -> int:
    """Run Snakemake on the workflow, on all cores unless the arguments say otherwise."""
    cores = [] if any(map(_SETS_CORES.match, arguments)) else ["--cores=all"]
    command = [sys.executable, "-m", "snakemake", f"--snakefile={ROOT / 'Snakefile'}", *cores]
    with subprocess.Popen([*command, *arguments]) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:
                continue  # Snakemake got the same signal, and needs time to stop its jobs.


def _open_mark(directory: Path) -> int:
    (directory / ".snakemake").mkdir(exist_ok=True)
    return os.open(directory / ".snakemake" / "running", os.O_RDWR | os.O_CREAT, 0o666)


def mark_running(directory: Path) -> None:
    """Hold a lock that the system drops when this process ends, however it ends.

    Snakemake's own lock stays behind after a kill, and does not say whether its run is alive.
    """
    with contextlib.suppress(OSError):  # some cluster file systems have no locks
        fcntl.lockf(_open_mark(directory), fcntl.LOCK_SH | fcntl.LOCK_NB)


def is_running(directory: Path) -> bool:
    """True also where the file system cannot tell."""
    mark = _open_mark(directory)
    try:
        fcntl.lockf(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return True
    finally:
        os.close(mark)
    return False
