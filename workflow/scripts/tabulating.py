"""For the scripts that gather a study's tables."""

import pandas as pd
from job import Job

from embedscope import store
from embedscope.columns import WHOLE_NUMBERS


def tabulate(job: Job, tables: dict[str, list[str]]) -> None:
    """Label each step's rows. A step's folder ends in its digest."""
    for name, columns in tables.items():
        files = {path.parent.suffix[1:]: path for path in job.inputs(name)}
        parts = [
            store.load_table(files[digest]).assign(**labels)
            for digest, labels in job.settings["labels"]
            if digest in files
        ]
        table = pd.concat([pd.DataFrame(), *parts]).reindex(columns=columns)
        table = table.astype({column: "Int64" for column in WHOLE_NUMBERS if column in columns})
        store.save_text(job.output(name), table.to_csv(index=False, lineterminator="\n"))
