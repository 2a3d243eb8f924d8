"""Defaults and choices that the config and the Python functions share.

The workflow passes every one of them to its jobs as a setting.
"""

from typing import Literal

Unit = Literal["subword", "word"]
Probe = Literal["shared", "paper", "linear"]
Pooling = Literal["first", "last", "mean"]
Dtype = Literal["float32", "bfloat16"]
Weights = Literal["pretrained", "random"]
Method = Literal["delay", "sampled", "transport", "tsne", "pca", "projection", "cosine"]
Split = Literal["train", "dev", "test"]

PROBE_TASKS = ("length", "substring", "character", "contains")
FOLDS = 10
WIDTH = 512
EPOCHS = 10

METHODS: tuple[Method, ...] = ("delay", "sampled", "tsne", "pca", "projection", "cosine")
SPLITS: tuple[Split, ...] = ("train", "dev", "test")

# In characters. It is also the most that Python's csv module reads into a cell.
LONGEST_TEXT = 131_072
