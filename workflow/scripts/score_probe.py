import pandas as pd
from job import Job, run

from embedscope import store
from embedscope.surface.scores import score
from embedscope.surface.summary import breakdown, count_items


@run
def main(job: Job) -> None:
    folds = list(map(store.load_table, job.inputs("predictions")))
    dtypes = sorted({fold.attrs.pop("dtype", "") for fold in folds})
    predictions = pd.concat(folds, ignore_index=True)
    del folds
    items = store.load_table(job.input("probed"))
    counts = count_items(predictions, items, **store.load_json(job.input("counts")))
    store.save_table(job.output("predictions"), predictions)
    store.save_table(
        job.output("scores"), score(predictions, items["group"].to_numpy(), **job.settings)
    )
    store.save_table(job.output("breakdown"), breakdown(predictions, items, **job.settings))
    counts = counts.assign(dtype=" and ".join(dtypes), predictions=str(job.output("predictions")))
    store.save_table(job.output("counts"), counts)
