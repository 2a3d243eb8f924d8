"""`python benchmarks/run.py [NAME ...]` prints Markdown tables. Every side gets one core."""

import os
import sys
from importlib import import_module

PEERS = ["topology", "probes", "substrings", "embedding"]

if __name__ == "__main__":
    os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    from harness import heading

    names = sys.argv[1:] or [*PEERS, "precision", "scaling", "commands"]
    if set(names) & {*PEERS, "gpu"}:
        heading("Work", "Peer", "Peer's cost", "embedscope", "Ratio", "Results")
    for name in sorted(names, key=lambda name: name not in [*PEERS, "gpu"]):
        import_module(name).run()
