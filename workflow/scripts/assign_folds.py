import pandas as pd
from job import Job, run

from embedscope import store
from embedscope.inputs.labels import read_labels
from embedscope.surface.folds import vector_keys
from embedscope.surface.items import choose_items


@run
def main(job: Job) -> None:
    if job.inputs("words"):
        entries = pd.concat(map(store.load_table, job.inputs("words")), ignore_index=True)
        left_out = entries["left_out"].value_counts().to_dict()
        listed = store.load_json(job.input("listed"))["listed"]
    else:
        own = store.load_vocabulary(job.input("strings"), job.input("table"))
        columns = {"listed": own.strings, "string": own.strings, "left_out": None}
        entries = pd.DataFrame(columns | {"input": vector_keys(own.vectors)})
        left_out, listed = own.left_out, len(entries) + sum(own.left_out.values())
    links = [read_labels(**source) for source in job.settings["links"]]
    store.save_table(job.output("probed"), choose_items(entries, links, **job.settings["options"]))
    store.save_json(job.output("counts"), {"listed": listed, "left_out": left_out})
