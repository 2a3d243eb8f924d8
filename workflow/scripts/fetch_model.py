from dataclasses import asdict

from job import Job, run

from embedscope import store
from embedscope.models.sources import Model, fetch


@run
def main(job: Job) -> None:
    model = fetch(Model(**job.settings["model"]))
    places = {key: asdict(model)[key] for key in ("source", "revision", "tokenizer", "strings")}
    record = {"model": places, "asked": job.settings["model"], "files": job.settings["files"]}
    store.save_json(job.output("record"), record)
