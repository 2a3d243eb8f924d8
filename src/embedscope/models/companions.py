"""The files that belong with a file of vectors."""

import glob
from pathlib import Path


def strings_beside(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".gz").removesuffix(".bz2")).with_suffix(".txt")


def companions(path: Path) -> list[Path]:
    """The strings of a .npy matrix, and the arrays that gensim keeps beside a large pickle."""
    strings = [strings_beside(path)] if ".npy" in path.suffixes else []
    arrays = sorted(path.parent.glob(f"{glob.escape(path.name)}.*.np[yz]"))
    return [file for file in strings + arrays if file.is_file()]
