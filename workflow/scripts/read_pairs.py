from job import Job, run

from embedscope import store
from embedscope.inputs.pairs import read_pairs
from embedscope.inputs.shipped import shipped_pairs
from embedscope.similarity.splits import ends_of, files_of, number_pairs


@run
def main(job: Job) -> None:
    given = job.settings
    if "shipped" in given:
        files = {"all": shipped_pairs(given["shipped"])}
    else:
        paths = given.get("paths") or dict(
            zip(given["splits"], job.inputs("downloads"), strict=True)
        )
        files = {split: read_pairs(path, given.get("columns")) for split, path in paths.items()}
    pairs, texts = number_pairs(files, given["seed"])
    store.save_table(job.output("pairs"), pairs)
    store.save_array(job.output("ends"), ends_of(pairs))
    store.save_array(job.output("files"), files_of(pairs))
    store.save_json(job.output("texts"), texts)
