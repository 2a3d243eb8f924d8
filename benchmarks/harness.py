"""Time a peer and the product on the same input, each in a process of its own."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import embedscope as es
from embedscope.config import catalogue
from embedscope.inputs.downloads import download


def stsb_pairs(count):
    """A seeded sample of the training split, on which nothing was tuned."""
    url, sha256, _ = catalogue.DOWNLOADED_PAIRS["stsb"]["train"]
    return es.read_pairs(download(url, sha256)).sample(count, random_state=0)


def token_sample(count):
    """BERT's vocabulary, and the strings and vectors of a seeded sample of it."""
    tokens = es.vocabulary("bert-base-cased")
    rows = np.random.default_rng(0).permutation(len(tokens.strings))[:count]
    return tokens, [tokens.strings[row] for row in rows], tokens.vectors[rows]


def _measure(prepare, arguments):
    work = prepare(*arguments)
    started = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - started
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return result, seconds, max(usage.ru_maxrss for usage in usages) / 1024


def measure(prepare, *arguments):
    """`prepare` loads and warms up, and returns the work to time. Gives result, seconds and MB."""
    # A fork server is small, so its children do not start with this process's peak memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, prepare, arguments).result()


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def show(work, peer, ours, theirs, note):
    costs = (f"{seconds:.2f} s, {megabytes:.0f} MB" for _, seconds, megabytes in (theirs, ours))
    row(work, peer, *costs, f"{theirs[1] / ours[1]:.1f}×", note)
