from job import Job, run

from embedscope import store
from embedscope.arrays import sample
from embedscope.inputs.shipped import frequent_words
from embedscope.inputs.words import read_words


@run
def main(job: Job) -> None:
    given = job.settings
    if "language" in given:
        words = frequent_words(given["language"], given["count"])
    else:
        words = read_words(given.get("path") or job.input("download"), given.get("column"))
    rows = sample(len(words), given.get("sample"), given.get("seed", 0))[: given.get("first")]
    store.save_json(
        job.output("words"), {"words": [words[row] for row in rows], "listed": len(words)}
    )
