"""For the scripts that load a model."""

from pathlib import Path

from job import Job

from embedscope import store
from embedscope.config.fingerprints import check_unchanged
from embedscope.models.sources import Model, fetch


def load_model(job: Job) -> Model:
    record = store.load_json(job.input("model"))
    check_unchanged(record["files"])
    places = record["model"]
    if not all(Path(places[key]).exists() for key in ("source", "tokenizer") if places.get(key)):
        # The download cache was emptied since.
        fetched = fetch(Model(**record["asked"] | {"revision": places["revision"]}))
        places = places | {"source": fetched.source, "tokenizer": fetched.tokenizer}
    return Model(**places, **job.settings["loading"])
