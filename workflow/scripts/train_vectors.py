from job import Job, run

from embedscope import store
from embedscope.models.training import train_static


@run
def main(job: Job) -> None:
    trained = train_static(**job.settings["training"])
    store.save_array(job.output("vectors"), trained.vectors)
    store.save_text(job.output("strings"), "".join(f"{string}\n" for string in trained.strings))
    places = {"source": str(job.output("vectors")), "strings": str(job.output("strings"))}
    store.save_json(job.output("record"), {"model": places, "files": {}})
