import numpy as np
from job import Job, run

from embedscope import store
from embedscope.inputs.labels import read_labels
from embedscope.surface.items import labels_of
from embedscope.surface.probing import predict_fold
from embedscope.surface.training import Recipe


@run
def main(job: Job) -> None:
    given, items = job.settings, store.load_table(job.input("probed"))
    vocabulary = None
    if job.inputs("table"):
        vocabulary = store.load_vocabulary(job.input("strings"), job.input("table"))
    if shards := job.inputs("shards"):
        vectors = np.vstack([store.load_array(shard)[given["layer_index"]] for shard in shards])
    else:
        vectors = store.load_array(job.input("table"))
    labels = labels_of(items["listed"], read_labels(**given["labels"])) if given["labels"] else None
    vectors = vectors if len(items) == len(vectors) else vectors[items["row"]]
    recipe = Recipe(**given["recipe"])
    found = predict_fold(items, vectors, vocabulary, given["task"], given["fold"], recipe, labels)
    found.attrs["dtype"] = recipe.dtype
    store.save_table(job.output("predictions"), found)
