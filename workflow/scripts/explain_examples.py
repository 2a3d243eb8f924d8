from job import Job, run
from measured import load_measured, load_vectors

from embedscope import store
from embedscope.similarity.examples import explain_examples
from embedscope.similarity.results import Result


@run
def main(job: Job) -> None:
    results = [Result(**fields) for fields in load_measured(job)]
    texts, pairs = store.load_json(job.input("texts")), store.load_table(job.input("pairs"))
    found = explain_examples(results, load_vectors(job), texts, pairs, job.settings["options"])
    store.save_json(job.output("examples"), job.settings["labels"] | {"examples": found})
