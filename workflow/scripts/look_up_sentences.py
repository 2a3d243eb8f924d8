from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.arrays import unit_length
from embedscope.models.lookup import look_up


@run
def main(job: Job) -> None:
    given = job.settings
    vectors = look_up(load_model(job), store.load_json(job.input("texts")), given["pooling"])
    store.save_array(job.output("vectors"), unit_length(vectors) if given["normalize"] else vectors)
    store.save_json(job.output("facts"), {"truncated": 0})
