import pandas as pd
from job import Job, run
from loading import load_model

from embedscope import store
from embedscope.surface.folds import link, plain_spelling
from embedscope.surface.generation import generate


@run
def main(job: Job) -> None:
    given, listed = job.settings, store.load_json(job.input("words"))
    words = listed["words"]
    answers = generate(load_model(job), words, given["question"], given["template"], given["seed"])
    groups = link([plain_spelling(word) for word in words])
    unasked = len(words) - answers["item"].nunique()
    left_out = {"not askable": unasked} if unasked else {}
    store.save_table(job.output("predictions"), answers)
    store.save_table(
        job.output("probed"), pd.DataFrame({"string": words, "group": groups, "leaks": False})
    )
    store.save_json(job.output("counts"), {"listed": listed["listed"], "left_out": left_out})
