from pathlib import Path

import pandas as pd
from job import Job, run

from embedscope import store

# Of the distance itself, and of the diagrams' largest value, whose rounding is all that is left
# of the distance between equal diagrams.
RELATIVE, ROUNDING = 1e-6, 1e-12


@run
def main(job: Job) -> None:
    cells = zip(job.settings["labels"], job.inputs("stored"), job.inputs("samples"), strict=True)
    table = pd.DataFrame(
        labels | row | {"stored": store.load_array(stored)[0, row["pair"]]}
        for labels, stored, sample in cells
        for row in store.load_json(sample)
    )
    table["difference"] = (table["stored"] - table["reference"]).abs()
    table["tolerance"] = RELATIVE * table["reference"] + ROUNDING * table.pop("largest_death")
    table["agrees"] = table["difference"] <= table["tolerance"]
    path = Path(job.settings["table"])
    store.save_text(path, table.to_csv(index=False))
    if wrong := (~table["agrees"]).sum():
        raise ValueError(f"{wrong} of {len(table)} distances differ from the reference; see {path}")
