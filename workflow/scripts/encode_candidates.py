from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.items import Vocabulary
from embedscope.models.words import embed_words
from embedscope.surface.items import common_parts


@run
def main(job: Job) -> None:
    parts = common_parts(store.load_json(job.input("words"))["words"])
    options = job.settings["pooling"], [-1], job.settings["template"]
    [vectors], facts = embed_words(load_model(job), parts, *options)
    kept = facts["left_out"].isna().to_numpy()
    vocabulary = Vocabulary(facts["string"][kept].tolist(), vectors[kept])
    store.save_vocabulary(job.output("strings"), job.output("vectors"), vocabulary)
