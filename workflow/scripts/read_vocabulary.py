from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.models.tokens import read_vocabulary


@run
def main(job: Job) -> None:
    vocabulary = read_vocabulary(load_model(job))
    store.save_vocabulary(job.output("strings"), job.output("vectors"), vocabulary)
