"""Time a peer and the product on the same input, each in a process of its own."""

import multiprocessing
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import embedscope as es
from embedscope.config import catalogue
from embedscope.inputs.downloads import download


def stsb_pairs(count):
    """A seeded sample of the training split, on which nothing was tuned."""
    url, sha256, _ = catalogue.DOWNLOADED_PAIRS["stsb"]["train"]
    return es.read_pairs(download(url, sha256)).sample(count, random_state=0)


def _measure(prepare, arguments):
    work = prepare(*arguments)
    started = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - started
    return result, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(prepare, *arguments):
    """`prepare` loads and warms up, and returns the work to time. Gives result, seconds and MB."""
    # A fork server is small, so its children do not start with this process's peak memory.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure, prepare, arguments).result()


def show(work, peer, ours, theirs, note=""):
    (_, seconds, megabytes), (_, their_seconds, their_megabytes) = ours, theirs
    print(
        f"| {work} | {peer} | {their_seconds:.2f} s, {their_megabytes:.0f} MB "
        f"| {seconds:.2f} s, {megabytes:.0f} MB | {their_seconds / seconds:.1f}× | {note} |",
        flush=True,
    )
