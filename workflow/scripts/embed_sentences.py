from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.arrays import unit_length
from embedscope.models.sentences import embed_sentences


@run
def main(job: Job) -> None:
    given, texts = job.settings, job.shard(store.load_json(job.input("texts")))
    vectors, cut = embed_sentences(load_model(job), texts, given["pooling"], given["layer"])
    store.save_array(job.output("vectors"), unit_length(vectors) if given["normalize"] else vectors)
    store.save_json(job.output("facts"), {"truncated": cut})
