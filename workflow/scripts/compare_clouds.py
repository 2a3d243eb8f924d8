from job import Job, run
from measured import measure

from embedscope.similarity import clouds


@run
def main(job: Job) -> None:
    measure(job, clouds)
