from job import Job, run
from measured import measure

from embedscope.similarity import baselines


@run
def main(job: Job) -> None:
    measure(job, baselines)
