"""The commonest questions without a config file. They run the same workflow."""

import json
from pathlib import Path
from typing import Any

from embedscope import launch
from embedscope.config import catalogue


def model_entry(model: str, study: str) -> dict[str, Any]:
    name = model if model in catalogue.MODELS else _name_of(model)
    return {"models": {name: {"source": model}}, study: {"models": [name]}}


def data_entry(config: dict[str, Any], study: str, key: str, mapping: str, given: str) -> None:
    """`given` is a built-in name, or else a file."""
    built_in = given in catalogue.CREDITS or given.startswith("wordfreq-")
    if built_in and not Path(given).is_file():
        config[study][key] = [given]
    else:
        config[mapping] = {_name_of(given): {"path": given}}
        config[study][key] = [_name_of(given)]


def _name_of(place: str) -> str:
    name = Path(place).resolve().name
    return name if name[:1].isalnum() else f"_{name}"


def answer(config: dict[str, Any], study: str, output: Path, arguments: list[str]) -> int:
    """Run the study into `output`, and print the main rows of its table."""
    output.mkdir(parents=True, exist_ok=True)
    path = output / "config.json"
    path.write_text(json.dumps(config | {"pathvars": {"results": str(output)}}, indent=1), "utf-8")
    if failure := launch.snakemake([f"--configfile={path}", *arguments]):
        return failure
    if not {"-n", "--dry-run"} & set(arguments):
        print(f"\n{_main_rows(output / 'tables' / f'{study}.csv')}")
    return 0


def _main_rows(path: Path) -> str:
    import pandas as pd

    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    if "selected" in table:
        table = table[table["selected"]]
        columns = ["split", "method", "setting", "n", "spearman", "spearman_low", "spearman_high"]
    else:
        table = table[table["position"].isna()]
        columns = ["unit", "task", "direction", "metric", *list(table)[-6:]]
    return table[columns].to_string(index=False, na_rep="", float_format="{:.3f}".format)
