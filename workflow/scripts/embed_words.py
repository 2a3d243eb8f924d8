from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.models.words import embed_words


@run
def main(job: Job) -> None:
    words = job.shard(store.load_json(job.input("words"))["words"])
    options = (job.settings[key] for key in ("pooling", "layers", "template"))
    vectors, facts = embed_words(load_model(job), words, *options)
    store.save_array(job.output("vectors"), vectors)
    store.save_table(job.output("words"), facts.assign(listed=words))
