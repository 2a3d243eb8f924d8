from job import Job, run

from embedscope import store
from embedscope.report.page import render
from embedscope.report.tables import read_tables


@run
def main(job: Job) -> None:
    record = job.settings
    fetched = (store.load_json(path)["model"] for path in job.inputs("models"))
    record["models"] = {
        name: definition | {"revision": found.get("revision")}
        for (name, definition), found in zip(record["models"], fetched, strict=True)
    }
    page, findings = render(read_tables(job.inputs("tables")), record)
    store.save_json(job.output("record"), record)
    store.save_text(job.output("findings"), "".join(f"{finding}\n" for finding in findings))
    store.save_text(job.output("page"), page)
