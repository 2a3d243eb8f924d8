"""For the scripts that write or read the distances of one setting."""

from types import ModuleType
from typing import Any

from job import Job

from embedscope import store
from embedscope.checks import Array


def load_vectors(job: Job) -> Array:
    return store.load_array(job.input("vectors"))


def measure(job: Job, methods: ModuleType) -> None:
    method = getattr(methods, job.settings["labels"]["method"])
    ends, files = (store.load_array(job.input(name)) for name in ("ends", "files"))
    save_result(job, *method(load_vectors(job), ends, files, **job.settings["options"]))


def save_result(job: Job, distances: Array, numbers: float) -> None:
    store.save_array(job.output("distances"), distances)
    store.save_json(job.output("labels"), job.settings["labels"] | {"numbers": numbers})


def load_measured(job: Job) -> list[dict[str, Any]]:
    """The fields of a Result for each setting."""
    files = zip(job.inputs("labels"), job.inputs("distances"), strict=True)
    return [store.load_json(labels) | {"distances": store.load_array(own)} for labels, own in files]
