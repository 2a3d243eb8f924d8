from job import Job, run

from embedscope import store


@run
def main(job: Job) -> None:
    store.join_arrays(job.output("vectors"), job.inputs("vectors"))
    truncated = sum(store.load_json(path)["truncated"] for path in job.inputs("facts"))
    store.save_json(job.output("facts"), {"truncated": truncated})
