"""An occasional line that says how far a run is, and how long it may still take."""

import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

EVERY_SECONDS = 30


def describe(costs: Mapping[Path, float], started: float, now: float) -> str:
    """`costs` maps the file that each job writes last to an estimate of the job's work."""
    done = [
        cost for file, cost in costs.items() if file.exists() and file.stat().st_mtime >= started
    ]
    line = f"Progress: {len(done)} of {len(costs)} jobs in {(now - started) / 60:.1f} min"
    if not done:
        return line
    left = (now - started) * (sum(costs.values()) / sum(done) - 1)
    return f"{line}, roughly {max(left / 60, 1):.0f} min left"


def watch(costs: Mapping[Path, float], started: float) -> None:
    def loop() -> None:
        while True:
            time.sleep(max(EVERY_SECONDS, (time.time() - started) / 50))
            print(describe(costs, started, time.time()), file=sys.stderr)

    threading.Thread(target=loop, daemon=True).start()
