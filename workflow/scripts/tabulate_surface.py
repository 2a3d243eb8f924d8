from job import Job, run
from tabulating import tabulate

from embedscope.columns import SURFACE


@run
def main(job: Job) -> None:
    tabulate(job, SURFACE)
