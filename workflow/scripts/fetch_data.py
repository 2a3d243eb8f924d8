from job import Job, run

from embedscope import store
from embedscope.inputs.downloads import download


@run
def main(job: Job) -> None:
    with store.writing(job.output("file")) as file:
        file.write(download(**job.settings).read_bytes())
