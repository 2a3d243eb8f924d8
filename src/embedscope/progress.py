"""An occasional line that says how far a run is, and how long it may still take."""

import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

EVERY_SECONDS = 30
# Less of the work than this is mostly downloads and start-up, which say nothing of the pace.
TELLING_SHARE = 0.05


def describe(costs: Mapping[Path, float], started: float, now: float) -> str:
    """`costs` maps the file that each job writes last to an estimate of the job's work."""
    written = {file: file.stat().st_mtime for file in costs if file.exists()}
    done = {file: moment for file, moment in written.items() if moment >= started}
    line = f"Progress: {len(done)} of {len(costs)} jobs in {(now - started) / 60:.1f} min"
    share = sum(costs[file] for file in done) / (sum(costs.values()) or 1)
    if share < TELLING_SHARE:
        return line
    # The pace is that up to the last finished job, since those that run now are not yet counted.
    left = (max(done.values()) - started) / share - (now - started)
    return f"{line}, roughly {max(left / 60, 1):.0f} min left" if left >= 0 else line


def watch(costs: Mapping[Path, float], started: float) -> None:
    def loop() -> None:
        while True:
            time.sleep(max(EVERY_SECONDS, (time.time() - started) / 50))
            print(describe(costs, started, time.time()), file=sys.stderr)

    threading.Thread(target=loop, daemon=True).start()
