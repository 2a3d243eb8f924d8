import pandas as pd
from job import Job, run
from measured import load_measured, load_vectors

from embedscope import store
from embedscope.similarity.baselines import cosine
from embedscope.similarity.correlation import correlate_results
from embedscope.similarity.luck import small_samples
from embedscope.similarity.results import Result
from embedscope.similarity.splits import ends_of, files_of, shared_texts


@run
def main(job: Job) -> None:
    pairs, vectors = store.load_table(job.input("pairs")), load_vectors(job)
    results, seed = [Result(**fields) for fields in load_measured(job)], job.settings["seed"]
    [given], _ = cosine(vectors, ends_of(pairs), files_of(pairs))
    scores, differences = correlate_results(results, given, pairs, seed)
    counts = {"n": len(pairs), "texts": len(vectors), "dimensions": vectors.shape[1]}
    counts |= store.load_json(job.input("facts")) | {"shared_texts": shared_texts(pairs)}
    store.save_table(job.output("scores"), scores)
    store.save_table(job.output("differences"), differences)
    store.save_table(job.output("small_samples"), small_samples(results, pairs, seed))
    store.save_table(job.output("counts"), pd.DataFrame([counts]))
