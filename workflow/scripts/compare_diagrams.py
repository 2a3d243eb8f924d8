from job import Job, run
from measured import save_result

from embedscope import store
from embedscope.similarity.delay import diagram_distances


@run
def main(job: Job) -> None:
    parts = list(map(store.load_diagrams, job.inputs("bars"), job.inputs("offsets"), strict=True))
    shards = job.settings["shards"]
    by_homology = [
        [diagram for part in parts[at : at + shards] for diagram in part]
        for at in range(0, len(parts), shards)
    ]
    ends = store.load_array(job.input("ends"))
    save_result(job, *diagram_distances(by_homology, ends, **job.settings["metric"]))
