from job import Job, run

from embedscope import store
from embedscope.report.page import render
from embedscope.report.record import complete
from embedscope.report.tables import Results, read_tables


@run
def main(job: Job) -> None:
    record = complete(job.settings, (store.load_json(p)["model"] for p in job.inputs("models")))
    examples = tuple(map(store.load_json, job.inputs("examples")))
    results = Results(read_tables(job.inputs("tables")), record, examples)
    page, findings = render(results, job.output("figures"))
    store.save_json(job.output("record"), record)
    store.save_text(job.output("findings"), "".join(f"{finding}\n" for finding in findings))
    store.save_text(job.output("page"), page)
