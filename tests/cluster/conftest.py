import signal

import pytest

from cluster import runs

# These are slow, and most need root or downloads. Naming a file runs it, as the Makefile does.
collect_ignore = ["test_crosscheck.py", "test_local_gpu.py", "test_offline.py", "test_slurm.py"]


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    return runs.write_inputs(tmp_path_factory.mktemp("inputs"))


@pytest.fixture(scope="module")
def tidy_on_sigterm():
    """Let fixtures clean up after SIGTERM, as they do after Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    yield
    signal.signal(signal.SIGTERM, before)
