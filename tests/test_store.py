import resource
import signal

import numpy as np
import pandas as pd
import pytest

from embedscope import store
from embedscope.items import Vocabulary


def test_any_text_survives_the_files_between_jobs(tmp_path):
    rng = np.random.default_rng(0)
    points = np.r_[0:0x300, 0x2028, 0xFEFF, 0xFFFD, rng.integers(0xE000, 0x110000, 500)]
    strings = [
        "null",
        "NA",
        "007",
        "",
        *("".join(map(chr, rng.choice(points, 6))) for _ in range(500)),
    ]
    files = tmp_path / "strings.json", tmp_path / "vectors.npy"
    store.save_vocabulary(*files, Vocabulary(strings, np.ones((len(strings), 2))))
    store.save_table(tmp_path / "table.parquet", pd.DataFrame({"string": strings}))
    assert store.load_vocabulary(*files).strings == strings
    assert store.load_table(tmp_path / "table.parquet")["string"].tolist() == strings


@pytest.mark.parametrize("sizes", [[], [0], [2, 0, 3]])
def test_diagrams_round_trip(tmp_path, sizes):
    diagrams = [np.random.default_rng(size).random((size, 2)) for size in sizes]
    files = tmp_path / "bars.npy", tmp_path / "offsets.npy"
    store.save_diagrams(*files, diagrams)
    assert [d.tolist() for d in store.load_diagrams(*files)] == [d.tolist() for d in diagrams]


def test_shards_are_joined_in_order(tmp_path):
    rows = np.arange(12, dtype=np.float32).reshape(6, 2)
    parts = [tmp_path / f"{index}.npy" for index in range(3)]
    for path, part in zip(parts, [np.asfortranarray(rows[:4]), rows[4:4], rows[4:]], strict=True):
        store.save_array(path, part)
    store.join_arrays(tmp_path / "all.npy", parts)
    assert np.load(tmp_path / "all.npy").tolist() == rows.tolist()


def test_a_full_disk_leaves_the_old_file_and_no_part_of_the_new(tmp_path):
    path = tmp_path / "vectors.npy"
    store.save_array(path, np.arange(3))
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.getsignal(signal.SIGXFSZ)
    try:
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        with pytest.raises(OSError, match=r"written|too large"):
            store.save_array(path, np.arange(10_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert list(tmp_path.iterdir()) == [path]
    assert store.load_array(path).tolist() == [0, 1, 2]
