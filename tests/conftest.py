import os

# Two test processes share the cores, and idle threads of one would spin against the other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
