"""`python benchmarks/run.py [NAME ...]` prints a Markdown table. Every side gets one core."""

import os
import sys
from importlib import import_module

if __name__ == "__main__":
    os.environ |= {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    print("| Work | Peer | Peer's cost | embedscope | Ratio | Results |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or ["commands", "topology", "probes", "substrings", "embedding"]:
        import_module(name).run()
