from job import Job, run

from embedscope import store
from embedscope.similarity.cells import delay_diagrams


@run
def main(job: Job) -> None:
    diagrams = delay_diagrams(store.load_array(job.input("vectors")), **job.settings)
    store.save_diagrams(job.output("bars"), job.output("offsets"), diagrams)
