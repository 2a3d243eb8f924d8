from job import Job, run
from tabulating import tabulate

from embedscope.columns import SIMILARITY


@run
def main(job: Job) -> None:
    tabulate(job, SIMILARITY)
