"""What was run, on what, and whose work it rests on."""

from typing import Any

import yaml

from embedscope.report.blocks import Part, Section, Table
from embedscope.report.tables import Results
from embedscope.report.wording import count

PAPERS = [
    [
        "surface study",
        "Tatsuya Hiraoka and Naoaki Okazaki (2024), "
        "事前学習済みの分散表現は表層的な知識を獲得しているか",
    ],
    [
        "similarity study",
        "Satoh, "
        "ニューラル言語モデルが生成する自然言語文章の埋め込みベクトルの構造分析手法に関する研究",
    ],
]


def _models(results: Results) -> Table:
    def dtype(name: str, model: Any) -> str:
        """Only the surface study's transformers follow the setting."""
        probed = name in results.run["config"]["surface"]["models"]
        return model["dtype"] if probed else "float32"

    rows = [
        [name, model["source"], model["revision"] or "none", model["weights"], dtype(name, model)]
        for name, model in results.run["models"].items()
    ]
    header = ["Model", "Source", "Revision", "Weights", "dtype"]
    return Table("Models", header, rows, "Sentences are always encoded in float32.", labels=5)


def _items(results: Results) -> Table:
    sizes = ["listed", "left_out", "probed", "tested", "leaking"]
    counts = results.labelled("surface_counts").drop_duplicates(["series", "reasons", *sizes])
    rows = [
        [row.series, row.reasons or "none", *(count(getattr(row, size)) for size in sizes)]
        for row in counts.itertuples()
    ]
    header = ["Model and items", "Left out as", *(s.replace("_", " ").capitalize() for s in sizes)]
    note = "A second row for the same items is a task that only some of them have a label for."
    repeated = counts["series"].duplicated().any()
    return Table("Items", header, rows, note if repeated else "", labels=2)


def _texts(results: Results) -> Table:
    counts = results.tables["similarity_counts"].itertuples(index=False)
    rows = [[model, pairs, *map(count, sizes)] for model, pairs, *sizes in counts]
    header = ["Model", "Set", "Pairs", "Texts", "Components", "Truncated", "In dev and test"]
    return Table("Pairs", header, rows, labels=2)


def provenance(results: Results) -> Section:
    run = results.run
    credits = [*PAPERS, *run["credits"].items()]
    times = [[rule, f"{seconds:,.1f}"] for rule, seconds in run["seconds"].items()]
    title = f"Time by stage: {sum(run['seconds'].values()):,.0f} s in all"
    note = "Summed over the jobs behind these results, also those kept from earlier runs."
    records = [
        Table(title, ["Rule", "Seconds"], times, note, folded=True),
        Table(
            "Input checksums", ["File", "Identity"], [*run["inputs"].items()], "", 2, folded=True
        ),
        Table("Versions", ["Package", "Version"], [*run["versions"].items()], folded=True),
    ]
    config = yaml.safe_dump(run["config"], allow_unicode=True, default_flow_style=None)
    parts = [
        Part("Models and data", tables=[_models(results), _items(results), _texts(results)]),
        Part("Credits", tables=[Table("Methods and data", ["For", "Source"], credits, labels=2)]),
        Part("Record", tables=records, code=config),
    ]
    return Section("What was run", "run.json holds the same record for programs.", parts)
