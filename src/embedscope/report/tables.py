"""A run's tables, read so that every name stays the text that it is."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from embedscope.columns import SIMILARITY, SURFACE, TEXTS, WHOLE_NUMBERS
from embedscope.surface.prompts import TEMPLATES

COLUMNS = {
    study if name == "scores" else f"{study}_{name}": columns
    for study, tables in (("surface", SURFACE), ("similarity", SIMILARITY))
    for name, columns in tables.items()
}
# A layer is a label here, which is empty for subwords.
LABELS = [*TEXTS, "layer"]


def read_table(path: Path) -> pd.DataFrame:
    """Only an empty number is missing: `null` and `007` are names."""
    types = dict.fromkeys(COLUMNS[path.stem], "float64") | dict.fromkeys(WHOLE_NUMBERS, "Int64")
    types |= dict.fromkeys(LABELS, "str") | {"selected": "bool"}
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
    return table.fillna(dict.fromkeys(LABELS, ""))


def read_tables(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    return {path.stem: read_table(path) for path in paths if path.stem in COLUMNS}


def groups(table: pd.DataFrame, by: str | list[str]) -> Iterator[tuple[Any, pd.DataFrame]]:
    """In order of appearance."""
    return iter(table.groupby(by, sort=False))


def where(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def layer_order(layer: str) -> tuple[bool, int]:
    """Layers counted from the end come after those counted from the start.

    >>> sorted(["-1", "10", "2", "-3"], key=layer_order)
    ['2', '10', '-3', '-1']
    """
    return layer.startswith("-"), int(layer or 0)


@dataclass(frozen=True)
class Results:
    """`tables` are named as their files, and `run` is the content of run.json."""

    tables: Mapping[str, pd.DataFrame]
    run: Mapping[str, Any]
    examples: tuple[Mapping[str, Any], ...] = ()

    def model_name(self, model: str) -> str:
        return model + " (untrained)" * (self.run["models"][model]["weights"] == "random")

    def question_of(self, prompt: str) -> str:
        own = self.run["config"]["prompts"]
        return own[prompt]["question"] if prompt in own or prompt not in TEMPLATES else prompt

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The surface scores without single positions."""
        return self.positions[self.positions["position"].isna()]

    @cached_property
    def positions(self) -> pd.DataFrame:
        return self.labelled("surface")

    def labelled(self, name: str) -> pd.DataFrame:
        """A surface table with untrained twins next to their models, and these columns more.

        `series` names a model's items and probe, and `subject` also the layer. `featured` marks
        each series' last layer: the best one would have been chosen on the items that score it.
        `asked` marks generation, and `question` is the task or what the prompt asks.
        """
        keys = ["model", "unit", "words", "layer", "probe", "task"]
        probes = self.tables["surface"][keys].drop_duplicates()
        fitted = probes[probes["task"] != "generation"]
        sources = [model["source"] for model in self.run["models"].values()]
        last = fitted.groupby("model")["layer"].agg(
            lambda layers: max(filter(None, layers), key=layer_order, default="")
        )
        several_probes = fitted["probe"].nunique() > 1
        rows = []
        for row in probes.itertuples(index=False):
            asked, model = row.task == "generation", self.run["models"][row.model]
            series = f"{self.model_name(row.model)} {row.words + ' ' if row.words else 'sub'}words"
            series += f" by {row.probe} {'prompt' if asked else 'probe'}" * (
                asked or several_probes
            )
            subject = series + f" at layer {row.layer}" * (row.layer not in ("", "-1"))
            featured = not row.layer or row.layer == last[row.model]
            question = self.question_of(row.probe) if asked else row.task
            place = row.unit, row.words, sources.index(model["source"]), row.probe
            order = *place, layer_order(row.layer), model["weights"] == "random"
            rows.append((order, (*row, series, subject, question, featured, asked)))
        columns = [*keys, "series", "subject", "question", "featured", "asked"]
        labels = pd.DataFrame([row for _, row in sorted(rows, key=lambda r: r[0])], columns=columns)
        labels = labels.astype(dict.fromkeys(columns, "str") | {"featured": bool, "asked": bool})
        return labels.merge(self.tables[name], on=keys)
