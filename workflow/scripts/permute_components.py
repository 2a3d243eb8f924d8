from job import Job, run
from measured import load_measured, load_vectors

from embedscope import store
from embedscope.similarity.permutation import permuted
from embedscope.similarity.results import Result


@run
def main(job: Job) -> None:
    results = [Result(**fields) for fields in load_measured(job)]
    pairs = store.load_table(job.input("pairs"))
    table = permuted(results, load_vectors(job), pairs, **job.settings)
    store.save_table(job.output("permutations"), table)
