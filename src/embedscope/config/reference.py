"""The config reference, generated from the settings: `python -m embedscope.config.reference`."""

import json
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo

from embedscope.config import catalogue
from embedscope.config.section import Section
from embedscope.config.settings import Settings

INTRODUCTION = """\
# Config reference

Mappings define things and run nothing; lists choose what runs. A key that is left out, or left
empty, takes the default below, which is always the full size. Paths start from the working
directory. `config.yaml` is read only when no other config file is given.

A single value may stand for a list of one. An override such as
`--config 'surface={models: [gpt2]}'` replaces that list and keeps the other keys.
"""


def reference() -> str:
    models = (f"| `{name}` | `{entry['source']}` |" for name, entry in catalogue.MODELS.items())
    data = (
        f"| `{name.replace('wordfreq', 'wordfreq-<language>')}` | {credit} |"
        for name, credit in catalogue.CREDITS.items()
    )
    lines = [INTRODUCTION, *_tables(Settings, "")]
    lines += ["## Built-in names\n", "| Model | Source |", "|---|---|", *models, ""]
    return "\n".join([*lines, "| Word list or pair set | Source |", "|---|---|", *data, ""])


def _tables(section: type[Section], prefix: str) -> Iterator[str]:
    yield f"## `{prefix[:-1]}`\n" if prefix else "## Top level\n"
    yield "| Key | Default | Meaning |\n|---|---|---|"
    for name, field in section.model_fields.items():
        yield f"| `{name}` | {_default(field)} | {field.description} |"
    yield ""
    for name, field in section.model_fields.items():
        named = ".NAME" * (get_origin(field.annotation) is dict)
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from _tables(kind, f"{prefix}{name}{named}.")


def _default(field: FieldInfo) -> str:
    value: Any = field.default
    if field.is_required():
        return "required"
    if value is None or isinstance(value, Section | dict):
        return ""
    return "`" + json.dumps(value).replace('"', "").replace("Infinity", ".inf") + "`"


if __name__ == "__main__":
    print(reference(), end="")
